use super::{
    DramaFile, ManagerChoice, PointSet, RoomMap, check,
    evaluation::Evaluation,
    file::{Action, Does},
    ordering::{Ordering, known},
};
use crate::game::{Error, did_you_mean};

/// A drama that has passed its checks, with its names resolved to indices.
#[derive(Clone, Debug)]
pub struct Drama {
    file: DramaFile,
    pub map: RoomMap,
    pub(super) ordering: Ordering,
    pub(super) points: Vec<Point>,
    pub(super) effects: Vec<Effect>,
    pub(super) evaluation: Evaluation,
}

#[derive(Clone, Debug)]
pub(super) struct Point {
    pub quest: usize,
    pub room: Option<u16>,
    pub motives: PointSet,
    /// The plot points whose ordering constraints name this one.
    pub followers: PointSet,
    pub actions: Vec<u8>,
}

/// What an action does.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effect {
    pub does: Does,
    pub point: usize,
    pub lasts: Option<u8>,
    pub to: Option<u16>,
    pub strength: f32,
    pub manipulation: f64,
    pub early: bool,
}

impl Drama {
    /// # Errors
    /// The first error that [`check`] finds.
    pub fn new(file: DramaFile) -> Result<Self, Error> {
        if let Some(finding) = check(&file).into_iter().find(|finding| finding.is_error) {
            return Err(finding.error);
        }
        let ordering = Ordering::new(&file);
        let room = |name: &Option<String>| Some(file.room(name.as_ref()?)? as u16);
        let effect = |action: &Action| Effect {
            does: action.does,
            point: file.point(&action.point).unwrap_or_default(),
            lasts: action.lasts.map(|lasts| lasts.min(file.points.len() as i32) as u8),
            to: room(&action.to),
            strength: action.strength.unwrap_or(Action::USUAL_STRENGTH) as f32,
            manipulation: action.manipulation,
            early: action.early,
        };
        let effects: Vec<Effect> = file.actions.iter().map(effect).collect();
        let points = file.points.iter().enumerate().map(|(own, point)| Point {
            // A quest is identified by its first plot point. A plot point without a quest is a
            // quest of its own.
            quest: (file
                .points
                .iter()
                .position(|other| !point.quest.is_empty() && other.quest == point.quest))
            .unwrap_or(own),
            room: room(&point.location),
            motives: known(&file, &point.motivated_by),
            followers: (ordering.all().iter())
                .filter(|other| ordering.needs[*other].iter().any(|need| need.has(own)))
                .collect(),
            actions: (0..effects.len())
                .filter(|action| effects[*action].point == own)
                .map(|it| it as u8)
                .collect(),
        });
        let points: Vec<Point> = points.collect();
        Ok(Self {
            map: RoomMap::new(&file),
            evaluation: Evaluation::new(&file, &points)?,
            ordering,
            points,
            effects,
            file,
        })
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::new(DramaFile::from_json(text)?)
    }

    pub fn file(&self) -> &DramaFile {
        &self.file
    }

    pub fn point_name(&self, point: usize) -> &str {
        &self.file.points[point].name
    }

    /// The plot points that can no longer happen after this one.
    pub fn closes(&self, point: usize) -> PointSet {
        self.ordering.closes[point]
    }

    pub fn action(&self, action: u8) -> &Action {
        &self.file.actions[usize::from(action)]
    }

    pub fn choice_name(&self, choice: ManagerChoice) -> &str {
        choice.action().map_or(Action::NONE, |action| &self.action(action).name)
    }

    /// Doing nothing, then every action.
    pub fn choices(&self) -> impl ExactSizeIterator<Item = ManagerChoice> + use<> {
        (0..self.effects.len() + 1).map(|index| ManagerChoice(index as u8))
    }

    pub fn point_named(&self, name: &str) -> Result<usize, Error> {
        self.file.point(name).ok_or_else(|| {
            let known = self.file.points.iter().map(|point| point.name.as_str());
            Error::new(format!("there is no plot point {name}; {}", did_you_mean(name, known)))
        })
    }

    pub fn choice_named(&self, name: &str) -> Result<ManagerChoice, Error> {
        self.choices().find(|choice| self.choice_name(*choice) == name).ok_or_else(|| {
            let known = self.choices().map(|choice| self.choice_name(choice));
            Error::new(format!("there is no action {name}; {}", did_you_mean(name, known)))
        })
    }
}
