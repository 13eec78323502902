//! How many actors were ready for a step together, as a column that a rule's guard can ask about.

use super::{
    Choice, Row,
    timeline::{Doings, Stretch},
};
use crate::{
    game::{Expr, Name},
    learn::{
        generalise::Lesson,
        grouped,
        guard::{Column, Feature, Side},
        priors::{Prior, bits},
        share,
    },
};

/// One actor's part in one case.
struct Member<'a> {
    actor: Option<&'a Name>,
    stretches: &'a [Stretch<'a>],
    /// The entry at which it was first given the step.
    joined: Option<usize>,
}

impl Choice<'_> {
    /// Adds the column, if actors ever waited and were then first given the step together.
    /// `own` is the step's place among the choices.
    pub(super) fn add_group_column(
        &mut self,
        lesson: &Lesson<'_>,
        stretches: &[Stretch<'_>],
        rows: &[Row],
        own: usize,
    ) {
        if !lesson.team || !lesson.corpus.uses(Prior::Groups) {
            return;
        }
        let is_own = |piece: usize| self.pieces.binary_search(&piece).is_ok();
        let members =
            stretches.chunk_by(|a, b| (a.case, a.actor) == (b.case, b.actor)).map(|stretches| {
                let joined = stretches
                    .iter()
                    .find(|it| it.doings.taken.is_some_and(is_own))
                    .map(|it| it.entries.start);
                (stretches[0].case, Member { actor: stretches[0].actor, stretches, joined })
            });
        let cases = grouped(members);
        // `None` for one that has been given the step before, and goes on with it alone.
        let ready_at = |row: &Row| {
            let (demo, entry) = (&lesson.corpus.demos[row.spot.demo], row.spot.entry);
            let members = &cases[cases.binary_search_by_key(&row.case, |(case, _)| *case).ok()?].1;
            let is_itself = |member: &&Member<'_>| member.actor == row.spot.actor.as_ref();
            if members.iter().find(is_itself)?.joined.is_some_and(|joined| joined < entry) {
                return None;
            }
            let is_ready =
                |member: &&Member<'_>| match member.joined.filter(|joined| *joined <= entry) {
                    // A group may be given its order one by one.
                    Some(joined) => demo.time(entry) - demo.time(joined) <= demo.reaction,
                    None => member.at(entry).is_some_and(|it| {
                        it.doings == Doings::default() && it.next.is_none_or(is_own)
                    }),
                };
            Some(members.iter().filter(|member| is_itself(member) || is_ready(member)).count())
        };
        let ready: Vec<Option<usize>> = rows.iter().map(ready_at).collect();
        let largest = rows
            .iter()
            .zip(&ready)
            .filter(|(row, _)| row.takes(own))
            .filter_map(|(_, ready)| *ready)
            .max();
        let has_waited = |row: &Row| row.takes(own) && row.waited > 0.5;
        let was_awaited =
            rows.iter().zip(&ready).any(|(row, ready)| has_waited(row) && *ready >= Some(2));
        let firsts =
            rows.iter().zip(&ready).filter(|(row, ready)| row.takes(own) && ready.is_some());
        let is_usual = share(firsts, |(_, ready)| *ready >= Some(2)) > 0.5;
        if let Some(largest) = largest.filter(|_| was_awaited && is_usual) {
            let values =
                ready.iter().map(|ready| ready.unwrap_or(largest).min(largest) as f64).collect();
            let feature = Feature::number(Expr::TRUE, bits::GROUP).only(Side::High);
            self.group_column = Some(self.columns.len());
            self.costs.insert(self.columns.len(), bits::GROUP);
            self.columns.push(Column::new(feature, values));
        }
    }
}

impl Member<'_> {
    fn at(&self, entry: usize) -> Option<&Stretch<'_>> {
        let place = self.stretches.partition_point(|stretch| stretch.entries.end <= entry);
        self.stretches.get(place).filter(|stretch| stretch.entries.contains(&entry))
    }
}
