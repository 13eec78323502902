//! The moment at which a demonstration would teach most, in the author's words.

use std::sync::Arc;

use super::{LevelSource, LevelStart, PracticeSubject};
use crate::{
    game::{Call, Error, Name, capitalised, workers::DynWorkers},
    index::EntityLabels,
    library::Library,
    practice::{Disagreement, disagreement},
};

#[derive(Clone)]
pub struct Question {
    /// The version that it is about.
    pub library: Arc<Library>,
    /// The level's name.
    pub level: String,
    pub start: LevelStart,
    pub time: f64,
    pub actor: Name,
    /// What the actor does there, and what it might do.
    pub words: String,
}

impl Question {
    /// `None` if all readings of the demonstrations play alike.
    pub fn find(
        subject: &PracticeSubject,
        source: &LevelSource,
        workers: &DynWorkers<'_>,
    ) -> Result<Option<Self>, Error> {
        let found = subject.with(|subject| disagreement(subject, source.environment(), workers))?;
        let Some(Disagreement { level, recording, time, actor, own, others, .. }) = found else {
            return Ok(None);
        };
        let (labels, game) = (EntityLabels::of(&recording.entries), &subject.library.game);
        let order = |order: &Option<Call>| order.as_ref().map(|call| labels.call(game, call));
        let others = others.iter().map(|it| order(it).unwrap_or("carrying on".into()));
        let words = format!(
            "{} would {}, but {} fits your demonstrations as well.",
            capitalised(&labels.label(&actor)),
            order(&own).map_or("carry on".into(), |order| format!("start {order}")),
            others.collect::<Vec<_>>().join(" or ")
        );
        let start = match source {
            LevelSource::Outside(_) => LevelStart::Recorded(level, Arc::new(recording)),
            _ => source.start(level, &subject.library, workers)?,
        };
        let (library, level) = (subject.library.clone(), source.environment().level_name(level));
        Ok(Some(Self { library, level, start, time, actor, words }))
    }
}
