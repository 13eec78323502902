//! Pictures of the stage. They are drawn from entities alone, so a live scene, a recorded moment
//! and a draft look alike.

mod bubble;
mod furniture;
mod people;
mod props;
mod rooms;

use egui::{Color32, Pos2, Rect, Sense, Ui, Vec2, pos2, vec2};

pub use people::colours;

use self::people::CharacterPose;
use crate::{
    game::{Entity, Name, State, Value},
    ide::{
        picture::{self, EntityAnchor, Figure, Pen, Projection},
        theme::{Tokens, rgb},
    },
    sandbox::stage::{Area, CATCH_RADIUS, CharacterId, Kind, Stage},
};

const INK: Color32 = rgb(0x241d1a);
const PAPER: Color32 = rgb(0xfbf6ea);
const GOLD: Color32 = rgb(0xe3b94e);
const STEEL: Color32 = rgb(0xc5ccd6);
const WOOD: Color32 = rgb(0x7b4f2e);
const SHADOW: Color32 = Color32::from_black_alpha(55);

/// The drawings of a kind. The first is for a look that has none of its own.
pub fn looks(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Room => &["wood", "carpet", "stone", "tile", "grass"],
        Kind::Door => &["door"],
        Kind::Fixture => &[
            "statue",
            "piano",
            "fireplace",
            "bookshelf",
            "plant",
            "rug",
            "barrel",
            "stove",
            "lamp",
            "clock",
            "tree",
            "well",
        ],
        Kind::Container => &["chest", "cabinet", "table", "desk", "counter"],
        Kind::Seat => &["chair", "armchair", "bench", "stool"],
        Kind::Prop => &[
            "parcel",
            "key",
            "glass",
            "mug",
            "bottle",
            "letter",
            "book",
            "knife",
            "sword",
            "candlestick",
            "gem",
            "coin",
            "ring",
            "rose",
            "cake",
            "lantern",
        ],
        Kind::Character => &["suit", "gown", "butler", "elder", "guard", "rogue", "apron", "wyrm"],
    }
}

fn darker(colour: Color32, share: f32) -> Color32 {
    colour.lerp_to_gamma(Color32::BLACK, share)
}

fn lighter(colour: Color32, share: f32) -> Color32 {
    colour.lerp_to_gamma(Color32::WHITE, share)
}

/// An entity of the stage, with short ways to read it.
#[derive(Clone, Copy)]
pub struct StageEntity<'a>(pub &'a Entity);

impl<'a> StageEntity<'a> {
    pub fn kind(self) -> Option<Kind> {
        Kind::named(&self.0.kind)
    }

    pub fn text(self, attribute: &str) -> Option<&'a Name> {
        self.0.attributes.get(attribute)?.as_text()
    }

    pub fn name(self) -> &'a str {
        self.text("name").unwrap_or(&self.0.id)
    }

    pub fn is(self, attribute: &str) -> bool {
        self.0.attributes.get(attribute) == Some(&Value::Bool(true))
    }

    fn look(self) -> &'a str {
        self.text("look").map_or("", Name::as_str)
    }

    fn list(self, attribute: &str) -> &'a [Value] {
        if let Some(Value::List(items)) = self.0.attributes.get(attribute) { items } else { &[] }
    }

    pub fn area(self) -> Option<Area> {
        let numbers: Vec<i32> =
            self.list("area").iter().filter_map(Value::as_number).map(|it| it as i32).collect();
        let area = match numbers[..] {
            [x, y, width, height] => Area { at: [x, y], size: [width, height] },
            _ => Area::of(self.0.position?.cell()),
        };
        area.is_valid().then_some(area)
    }

    fn is_remembered(self) -> bool {
        self.0.attributes.get("visible") == Some(&Value::Bool(false))
    }
}

pub fn rect_of(Area { at: [x, y], size: [width, height] }: Area) -> Rect {
    Rect::from_min_size(pos2(x as f32 - 0.5, y as f32 - 0.5), vec2(width as f32, height as f32))
}

/// A stage in play, `share` of the way from its last tick.
pub fn paint(stage: &Stage, share: f32, tokens: &Tokens) -> picture::Drawing {
    picture_of(&stage.world(), Some((stage, share)), tokens)
}

/// As [`paint`], with only what one character knows. What it only remembers is dim.
pub fn paint_for(stage: &Stage, who: CharacterId, share: f32, tokens: &Tokens) -> picture::Drawing {
    let mut picture = picture_of(&stage.knowledge(who), Some((stage, share)), tokens);
    // The view must not jump as rooms are discovered.
    picture.bounds = bounds(stage.scene().of_kind(Kind::Room).filter_map(|room| room.area()));
    picture
}

/// A recorded state, or `None` if it has no room.
pub fn from_state(state: &State, tokens: &Tokens) -> Option<picture::Drawing> {
    state.of_kind(Some(&Kind::Room.as_str().into())).next().map(|_| picture_of(state, None, tokens))
}

fn bounds(rooms: impl Iterator<Item = Area>) -> Rect {
    rooms
        .map(rect_of)
        .reduce(Rect::union)
        .unwrap_or(rect_of(Area { at: [1, 1], size: [8, 6] }))
        .expand2(vec2(0.6, 1.1))
}

pub fn picture_of(state: &State, live: Option<(&Stage, f32)>, tokens: &Tokens) -> picture::Drawing {
    let all = state
        .entities()
        .iter()
        .filter_map(|entity| Some((StageEntity(entity), StageEntity(entity).area()?)));
    let (rooms, mut things): (Vec<_>, Vec<_>) =
        all.partition(|(it, _)| it.kind() == Some(Kind::Room));
    let bounds = bounds(rooms.iter().map(|(_, area)| *area));
    let mut picture = picture::Drawing {
        bounds,
        figures: Vec::new(),
        anchors: Vec::new(),
        unit: 1.0,
        gridded: true,
    };
    let stands_tall = |it: StageEntity<'_>| {
        it.kind() == Some(Kind::Door)
            || ["cabinet", "fireplace", "clock", "tree", "lamp", "statue"].contains(&it.look())
    };
    let fittings: Vec<Area> =
        things.iter().filter(|(it, _)| stands_tall(*it)).map(|(_, area)| *area).collect();
    rooms::draw(&mut picture, &rooms, &fittings);
    let (contained, mut people) = (
        things.extract_if(.., |(it, _)| it.text("inside").is_some()).collect::<Vec<_>>(),
        Vec::new(),
    );
    things.retain(|(it, _)| it.text("holder").is_none());
    let pose = |it: StageEntity<'_>, area: Area| {
        let live = live.filter(|_| !it.is_remembered());
        let spot =
            live.and_then(|(stage, share)| stage.drawn_position(stage.who(&it.0.id)?, share));
        let (rest, clock) = (
            rect_of(area).center(),
            live.map_or(0.0, |(stage, share)| stage.time() as f32 + share),
        );
        let at = spot.map_or(rest, Pos2::from);
        (at, CharacterPose { clock, walking: at != rest })
    };
    let mut layers: Vec<_> =
        things.into_iter().map(|(it, area)| (it, area, pose(it, area))).collect();
    let depth =
        |(it, area, (at, _)): &(StageEntity<'_>, Area, (Pos2, CharacterPose))| match it.kind() {
            _ if it.look() == "rug" => -2.0,
            Some(Kind::Door) => -1.0,
            Some(Kind::Character) => at.y + 0.1,
            Some(Kind::Prop) => at.y + 0.05,
            _ => rect_of(*area).bottom() - 0.5,
        };
    layers.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
    for (it, _, (at, _)) in &layers {
        let radius =
            it.0.attributes
                .get(CATCH_RADIUS)
                .and_then(Value::as_number)
                .filter(|radius| *radius > 0.0);
        if let Some(radius) =
            radius.filter(|_| it.kind() == Some(Kind::Character) && !it.is("down"))
        {
            let mut pen = picture.pen(*at);
            pen.disc(0.0, 0.0, radius as f32, GOLD.gamma_multiply(0.25));
            pen.ring(0.0, 0.0, radius as f32, 0.05, GOLD.gamma_multiply(0.8));
        }
    }
    for (it, area, (at, pose)) in layers {
        let first = picture.figures.len();
        match it.kind() {
            Some(Kind::Character) => {
                let held = it.text("holding").and_then(|id| state.entity(id)).map(StageEntity);
                people::draw(&mut picture.figures, at, it, held, pose);
                people.push((it, at));
            }
            Some(Kind::Door) => {
                let is_floor = |cell| rooms.iter().any(|(_, room)| room.contains(cell));
                let [x, y] = area.at;
                rooms::door(&mut picture.pen(at), it, is_floor([x - 1, y]) || is_floor([x + 1, y]));
            }
            Some(Kind::Prop) => props::draw(&mut Pen::new(&mut picture.figures, at, 0.8), it),
            _ => furniture::draw(&mut picture.pen(at), it, rect_of(area).size() / 2.0, pose.clock),
        }
        let contents: Vec<_> = contained
            .iter()
            .map(|(held, _)| *held)
            .filter(|held| held.text("inside") == Some(&it.0.id))
            .collect();
        let shows = it.is("open") && !contents.is_empty();
        if it.kind() != Some(Kind::Character) {
            picture.anchors.push(EntityAnchor {
                id: it.0.id.clone(),
                at: at + vec2(0.0, if shows { 0.3 } else { 0.0 }),
            });
        }
        if shows {
            lay_out(&mut picture, rect_of(area), &contents);
        }
        if it.is_remembered() {
            dim(&mut picture.figures[first..]);
        }
    }
    // People come last, so that a click on one is not taken by the seat or the rug beneath.
    picture.anchors.extend(
        people
            .iter()
            .map(|(it, at)| EntityAnchor { id: it.0.id.clone(), at: *at - vec2(0.0, 0.15) }),
    );
    // A recorded moment is shown smaller than a live one.
    bubble::captions(&mut picture, &people, if live.is_some() { 0.54 } else { 0.7 }, tokens);
    picture
}

/// Spreads what a container holds over its top.
fn lay_out(picture: &mut picture::Drawing, top: Rect, contents: &[StageEntity<'_>]) {
    for (index, prop) in contents.iter().enumerate() {
        let at = pos2(
            top.left() + top.width() * (index as f32 + 0.5) / contents.len() as f32,
            top.center().y - 0.35,
        );
        props::draw(&mut Pen::new(&mut picture.figures, at, 0.75), *prop);
        picture.anchors.push(EntityAnchor { id: prop.0.id.clone(), at });
    }
}

fn dim(figures: &mut [Figure]) {
    for figure in figures {
        let (Figure::Slab { fill: colour, .. }
        | Figure::Disc { fill: colour, .. }
        | Figure::Polygon { fill: colour, .. }
        | Figure::Ring { colour, .. }
        | Figure::Line { colour, .. }
        | Figure::Text { colour, .. }) = figure;
        if colour.is_opaque() {
            *colour = colour.lerp_to_gamma(rgb(0x1a1d29), 0.55);
        }
    }
}

/// One thing by itself, as large as fits a rectangle.
pub fn paint_tile(ui: &Ui, rect: Rect, entity: &Entity) {
    let (it, mut figures) = (StageEntity(entity), Vec::new());
    let size = it.area().map_or(Vec2::splat(1.0), |area| rect_of(area).size());
    let (mut pen, mut extent) =
        (Pen::new(&mut figures, Pos2::ZERO, 1.0), Rect::from_center_size(Pos2::ZERO, size));
    match it.kind() {
        Some(Kind::Room) => rooms::floor(&mut figures, extent, it.look()),
        Some(Kind::Door) => rooms::door(&mut pen, it, false),
        Some(Kind::Prop) => props::draw(&mut pen, it),
        Some(Kind::Character) => {
            people::draw(&mut figures, Pos2::ZERO, it, None, CharacterPose::default());
            extent.min.y -= 0.55;
        }
        _ => {
            furniture::draw(&mut pen, it, size / 2.0, 0.0);
            extent.min.y -= 0.6;
        }
    }
    ui.painter().rect_filled(rect, rect.width() / 7.0, rooms::BACKDROP);
    Projection::fitting(extent, rect.shrink(rect.width() / 12.0)).paint(ui.painter(), &figures);
}

/// As [`paint_tile`], as part of a row.
pub fn portrait(ui: &mut Ui, entity: &Entity, side: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    paint_tile(ui, rect, entity);
}
