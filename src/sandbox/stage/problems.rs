//! What can be wrong with a scene.

use rustc_hash::FxHashMap;

use super::{
    CATCH_RADIUS, Kind, LONGEST_SIDE, Line, Piece, Purpose, REACH_TO_WIN, REPEATS_SCRIPT, Scene,
    action::ResolvedAction, floor::Floor,
};
use crate::game::{Error, Name, Record, did_you_mean, limits};

/// A message lists no more choices than this.
const MAX_CHOICES: usize = 12;

/// An error or a warning about a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// The thing that has it.
    pub thing: Option<Name>,
    pub error: Error,
}

impl Problem {
    fn of(index: usize, piece: &Piece, error: Error) -> Self {
        Self {
            thing: Some(piece.id.clone()),
            error: error.at(format!("thing {} ({} {})", index + 1, piece.kind, piece.id)),
        }
    }
}

impl Scene {
    /// Everything that keeps the scene from being played.
    pub fn problems(&self) -> Vec<Problem> {
        self.check_layout().1
    }

    /// Fields that are ignored, and so may be misspelt.
    pub fn warnings(&self) -> Vec<Problem> {
        let unknown = |field: &String| {
            Error::new(format!("\"{field}\" means nothing here, and is passed over"))
        };
        let unknown_fields =
            self.other.keys().filter(|field| !["$schema", "drama"].contains(&field.as_str()));
        let own = unknown_fields.map(|field| Problem { thing: None, error: unknown(field) });
        let things = self.things.iter().enumerate();
        own.chain(things.flat_map(|(index, it)| {
            it.other.keys().map(move |key| Problem::of(index, it, unknown(key)))
        }))
        .collect()
    }

    /// Says that there is no such thing, and what there is of the kinds that would do.
    pub(super) fn unknown(&self, noun: &str, id: &str, kinds: &[Kind]) -> String {
        let fitting = || {
            self.things
                .iter()
                .filter(|piece| kinds.contains(&piece.kind))
                .map(|piece| piece.id.as_str())
        };
        let is_few = fitting().nth(MAX_CHOICES).is_none();
        let choices: Vec<&str> =
            fitting().filter(|other| is_few || other.eq_ignore_ascii_case(id)).collect();
        let hint =
            (is_few || !choices.is_empty()).then(|| format!("; {}", did_you_mean(id, choices)));
        format!("the scene has no {noun}{id}{}", hint.unwrap_or_default())
    }

    pub(super) fn check_layout(&self) -> (Floor, Vec<Problem>) {
        let refuse = |error| (Floor::default(), vec![Problem { thing: None, error }]);
        if let Err(error) = self.check_size() {
            return refuse(error);
        }
        let mut problems = Vec::new();
        let mut report =
            |index: usize, error| problems.push(Problem::of(index, &self.things[index], error));
        let mut misplaced = Vec::new();
        let floor = Floor::lay(&self.things, |index, cause| misplaced.push((index, cause)));
        if let Err(error) = limits::ACQUAINTANCES.check(self.acquaintances(&floor)) {
            return refuse(error);
        }
        let mut check = SceneChecker {
            scene: self,
            floor: &floor,
            ids: FxHashMap::default(),
            found: Vec::new(),
        };
        for (index, piece) in self.things.iter().enumerate() {
            let first = *check.ids.entry(piece.id.clone()).or_insert(index);
            if first != index {
                report(
                    index,
                    Error::new(format!("thing {} has this id too", first + 1)).at("\"id\""),
                );
            }
        }
        for (index, piece) in self.things.iter().enumerate() {
            check.piece(piece);
            for error in check.found.drain(..) {
                report(index, error);
            }
        }
        // These come last, since one invalid room makes everything in it misplaced.
        for (index, cause) in misplaced {
            report(index, Error::new(cause).at("\"at\""));
        }
        for id in &self.known {
            check.refers("known", id, &Kind::ALL);
        }
        problems.extend(check.found.into_iter().map(|error| Problem { thing: None, error }));
        (floor, problems)
    }

    fn check_size(&self) -> Result<(), Error> {
        limits::THINGS.check(self.things.len())?;
        let laid = self
            .things
            .iter()
            .filter(|piece| piece.kind == Kind::Room || piece.kind.is_furniture());
        let areas = laid.filter_map(Piece::area).filter(|area| area.is_valid());
        limits::SCENE_CELLS.check(
            areas.map(|area| (area.size[0] * area.size[1]) as usize).fold(0, usize::saturating_add),
        )
    }

    /// About how many things the characters know at the start: what stands in their rooms, and what
    /// all know.
    fn acquaintances(&self, floor: &Floor) -> usize {
        let room = |piece: &Piece| floor.room(piece.at?).map(|room| &self.things[room as usize].id);
        let mut filled: FxHashMap<&Name, usize> = FxHashMap::default();
        for room in self.things.iter().filter_map(room) {
            *filled.entry(room).or_default() += 1;
        }
        let shown = |id: &Name| 1 + filled.get(id).unwrap_or(&0);
        let common = self.known.iter().map(shown).fold(0, usize::saturating_add);
        let own = |piece: &Piece| {
            piece.knows.iter().chain(room(piece)).map(shown).fold(common, usize::saturating_add)
        };
        self.of_kind(Kind::Character).map(|piece| own(piece).min(self.things.len())).sum()
    }
}

struct SceneChecker<'a> {
    scene: &'a Scene,
    floor: &'a Floor,
    ids: FxHashMap<Name, usize>,
    found: Vec<Error>,
}

impl SceneChecker<'_> {
    fn refuse(&mut self, field: &str, cause: impl std::fmt::Display) {
        self.found.push(Error::new(cause).at(format!("\"{field}\"")));
    }

    fn refers(&mut self, field: &str, id: &Name, kinds: &[Kind]) {
        match self.ids.get(id).map(|index| self.scene.things[*index].kind) {
            Some(kind) if kinds.contains(&kind) => {}
            Some(kind) => {
                let wanted: Vec<&str> = kinds.iter().map(|kind| kind.as_str()).collect();
                self.refuse(
                    field,
                    format!("{id} is a {kind}, where a {} is needed", wanted.join(" or a ")),
                );
            }
            None => self.refuse(field, self.scene.unknown("", id, kinds)),
        }
    }

    fn piece(&mut self, piece: &Piece) {
        if piece.id.trim().is_empty() {
            self.refuse("id", "an id cannot be empty");
        }
        self.fields(piece);
        self.place(piece);
        if let Some(id) = &piece.inside {
            self.refers("inside", id, &[Kind::Container, Kind::Character]);
        }
        if let Some(id) = &piece.key {
            self.refers("key", id, &[Kind::Prop]);
        }
        for id in &piece.knows {
            self.refers("knows", id, &Kind::ALL);
        }
        if piece.locked && (piece.open || piece.lidless) {
            self.refuse("locked", "only what is shut can be locked");
        }
        for (toward, feeling) in &piece.feelings {
            self.refers("feelings", toward, &[Kind::Character]);
            if !(-100..=100).contains(feeling) {
                self.refuse(
                    "feelings",
                    format!("the feeling toward {toward} is {feeling}, and not from -100 to 100"),
                );
            }
        }
        let is_colour = |text: &str| {
            text.strip_prefix('#')
                .is_some_and(|it| it.len() == 6 && it.bytes().all(|it| it.is_ascii_hexdigit()))
        };
        if let Some(colour) = piece.colours.iter().find(|colour| !is_colour(colour)) {
            self.refuse("colours", format!("\"{colour}\" is not a colour such as \"#8a3b52\""));
        }
        self.attributes("attributes", piece.kind, &piece.attributes);
        self.attributes("private", piece.kind, &piece.private);
        if let Some(purpose) = &piece.purpose {
            self.purpose(piece.kind, purpose);
        }
        for (number, line) in (1..).zip(&piece.script) {
            self.found.extend(
                self.line(line).err().map(|error| error.at(format!("\"script\", line {number}"))),
            );
        }
    }

    fn fields(&mut self, piece: &Piece) {
        let (kind, character) = (piece.kind, piece.kind == Kind::Character);
        let fields = [
            ("size", piece.size.is_some_and(|size| size != [1, 1]), kind.has_size()),
            ("inside", piece.inside.is_some(), kind == Kind::Prop),
            ("flat", piece.flat, kind == Kind::Fixture),
            ("lidless", piece.lidless, kind == Kind::Container),
            ("open", piece.open, kind.shuts()),
            ("locked", piece.locked, kind.shuts()),
            ("key", piece.key.is_some(), kind.shuts()),
            ("use", piece.purpose.is_some(), matches!(kind, Kind::Prop | Kind::Fixture)),
            ("playable", piece.playable, character),
            ("private", !piece.private.is_empty(), character),
            ("feelings", !piece.feelings.is_empty(), character),
            ("knows", !piece.knows.is_empty(), character),
            ("script", !piece.script.is_empty(), character),
        ];
        for (field, ..) in fields.into_iter().filter(|(_, given, fits)| *given && !fits) {
            self.refuse(field, format!("a {kind} cannot have this"));
        }
    }

    fn place(&mut self, piece: &Piece) {
        match piece.area() {
            None if piece.kind.moves() => {}
            None => self.refuse("at", format!("a {} needs a place", piece.kind)),
            Some(_) if piece.inside.is_some() => {
                self.refuse("at", "it cannot be both here and inside something")
            }
            Some(area)
                if (0..2)
                    .any(|axis| area.at[axis].saturating_add(area.size[axis]) > LONGEST_SIDE) =>
            {
                self.refuse("at", limits::SCENE_SIDE.cause());
            }
            Some(area) if !area.is_valid() => {
                self.refuse("at", "it must be at least one cell, and lie at 0 or beyond")
            }
            Some(_) if piece.kind == Kind::Room && piece.size.is_none() => {
                self.refuse("size", "a room needs a size")
            }
            Some(area) if piece.kind.moves() && self.floor.room(area.at).is_none() => {
                self.refuse("at", format!("{:?} is in no room", area.at));
            }
            Some(_) => {}
        }
    }

    fn attributes(&mut self, field: &str, kind: Kind, attributes: &Record) {
        for (name, value) in attributes.iter() {
            if kind.kept().any(|kept| *name == kept) {
                self.refuse(
                    field,
                    format!("the stage keeps a {kind}'s \"{name}\" itself; choose another name"),
                );
            } else if ["health", "pace", "damage", CATCH_RADIUS].contains(&name.as_str())
                && value.as_number().is_none()
            {
                self.refuse(field, format!("\"{name}\" must be a number, and {value} is not"));
            } else if [REACH_TO_WIN, REPEATS_SCRIPT].contains(&name.as_str())
                && value.as_bool().is_none()
            {
                self.refuse(field, format!("\"{name}\" must be true or false, and {value} is not"));
            }
        }
    }

    fn purpose(&mut self, kind: Kind, purpose: &Purpose) {
        for id in purpose.needs.iter().chain(&purpose.makes) {
            self.refers("use", id, &[Kind::Prop]);
        }
        self.attributes("use", kind, &purpose.set);
        self.attributes("use", kind, &purpose.toggle.iter().map(|name| (name, true)).collect());
        self.attributes("use", Kind::Character, &purpose.user);
        if purpose.spends && kind != Kind::Prop {
            self.refuse("use", "only a prop can be used up");
        }
    }

    fn line(&self, line: &Line) -> Result<(), Error> {
        let find = |id: &Name| match self.ids.get(id) {
            Some(index) => Ok((*index as u32, self.scene.things[*index].kind)),
            // A copy that something makes gets its id only then.
            None if id.rsplit_once('-').is_some_and(|(model, _)| self.is_made(model)) => {
                Ok((0, Kind::Prop))
            }
            None => Err(Error::new(self.scene.unknown("", id, &Kind::ALL))),
        };
        ResolvedAction::read(&line.call, find).map(drop)
    }

    fn is_made(&self, model: &str) -> bool {
        self.scene
            .things
            .iter()
            .filter_map(|piece| piece.purpose.as_ref()?.makes.as_ref())
            .any(|made| *made == model)
    }
}
