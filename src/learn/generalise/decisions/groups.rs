//! How many actors were ready for a step together, as a column that a rule's guard can ask about.

use super::{
    DecisionRow, RuleCandidate,
    timeline::{ActorStatus, Segment},
};
use crate::{
    game::{Expr, Name},
    learn::{
        generalise::TrainingSet,
        grouped,
        guard::{Column, Feature, Side},
        priors::{Prior, bits},
        share,
    },
};

/// One actor's part in one case.
struct Member<'a> {
    actor: Option<&'a Name>,
    segments: &'a [Segment<'a>],
    /// The entry at which it was first given the step.
    joined: Option<usize>,
}

impl RuleCandidate<'_> {
    /// Adds the column, if actors ever waited and were then first given the step together. `own` is
    /// the step's index among the candidates.
    pub(super) fn add_group_column(
        &mut self,
        training: &TrainingSet<'_>,
        segments: &[Segment<'_>],
        rows: &[DecisionRow],
        own: usize,
    ) {
        if !training.team || !training.corpus.uses(Prior::Groups) {
            return;
        }
        let is_own = |occurrence: usize| self.occurrences.binary_search(&occurrence).is_ok();
        let members =
            segments.chunk_by(|a, b| (a.case, a.actor) == (b.case, b.actor)).map(|segments| {
                let joined = segments
                    .iter()
                    .find(|it| it.status.taken.is_some_and(is_own))
                    .map(|it| it.entries.start);
                (segments[0].case, Member { actor: segments[0].actor, segments, joined })
            });
        let cases = grouped(members);
        // `None` for an actor that has been given the step before, and so no longer needs a group.
        let ready_at = |row: &DecisionRow| {
            let (demo, entry) = (&training.corpus.demos[row.point.demo], row.point.entry);
            let members = &cases[cases.binary_search_by_key(&row.case, |(case, _)| *case).ok()?].1;
            let is_itself = |member: &&Member<'_>| member.actor == row.point.actor.as_ref();
            if members.iter().find(is_itself)?.joined.is_some_and(|joined| joined < entry) {
                return None;
            }
            let is_ready =
                |member: &&Member<'_>| match member.joined.filter(|joined| *joined <= entry) {
                    // A group may be given its order one by one.
                    Some(joined) => demo.time(entry) - demo.time(joined) <= demo.reaction,
                    None => member.at(entry).is_some_and(|it| {
                        it.status == ActorStatus::default() && it.next.is_none_or(is_own)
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
        let has_waited = |row: &DecisionRow| row.takes(own) && row.waited > 0.5;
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
    fn at(&self, entry: usize) -> Option<&Segment<'_>> {
        let index = self.segments.partition_point(|segment| segment.entries.end <= entry);
        self.segments.get(index).filter(|segment| segment.entries.contains(&entry))
    }
}
