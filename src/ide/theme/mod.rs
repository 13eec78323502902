//! The design tokens. Views name a token, and never a colour or a font.

mod style;

use egui::{Color32, FontFamily, FontId, Frame, Margin, Stroke, Theme, Ui};

pub use self::style::{fonts, install};

use crate::game::{Game, Name, stable_hash};

/// The unit of spacing.
pub const GAP: f32 = 8.0;
pub const RADIUS: u8 = 5;
/// The height of a button, a field and a row of a list.
pub const ROW: f32 = 26.0;

#[derive(Debug)]
pub struct Tokens {
    pub dark: bool,
    /// Behind pictures, graphs and the script.
    pub canvas: Color32,
    pub panel: Color32,
    /// Controls and cards.
    pub raised: Color32,
    pub hover: Color32,
    pub border: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub bad: Color32,
    pub keyword: Color32,
    /// Over the window, behind a dialog.
    pub scrim: Color32,
    /// The two shades of a board's cells.
    pub ground: [Color32; 2],
    /// Beneath a schematic.
    pub floor: Color32,
    /// A wall's top and its face.
    pub wall: [Color32; 2],
    /// For goals, and for the kinds of a schematic.
    hues: [Color32; 9],
}

pub const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn all<const N: usize>(hexes: [u32; N]) -> [Color32; N] {
    let (mut colours, mut index) = ([Color32::BLACK; N], 0);
    while index < N {
        colours[index] = rgb(hexes[index]);
        index += 1;
    }
    colours
}

const DARK: Tokens = Tokens {
    dark: true,
    canvas: rgb(0x0c0e12),
    panel: rgb(0x14171c),
    raised: rgb(0x20242c),
    hover: rgb(0x2b303a),
    border: rgb(0x262a33),
    text: rgb(0xcfd4de),
    strong: rgb(0xf4f6f9),
    weak: rgb(0x8891a1),
    accent: rgb(0x3f7af5),
    on_accent: rgb(0xffffff),
    good: rgb(0x4cc38a),
    warning: rgb(0xf0b849),
    bad: rgb(0xf2686f),
    keyword: rgb(0x7ea6ff),
    scrim: Color32::from_black_alpha(150),
    ground: all([0x263531, 0x2a3a35]),
    floor: rgb(0x1e2430),
    wall: all([0x56606e, 0x39414c]),
    hues: all([
        0xa792f7, 0x3fc5b7, 0x62b1f6, 0xe7b652, 0x8cca63, 0xf2839b, 0xf39660, 0xd98ae6, 0xb7b39b,
    ]),
};

const LIGHT: Tokens = Tokens {
    dark: false,
    canvas: rgb(0xffffff),
    panel: rgb(0xf6f7f9),
    raised: rgb(0xe8ebf0),
    hover: rgb(0xdce0e7),
    border: rgb(0xdde0e6),
    text: rgb(0x2a303b),
    strong: rgb(0x0d1016),
    weak: rgb(0x636d7e),
    accent: rgb(0x2b65e3),
    on_accent: rgb(0xffffff),
    good: rgb(0x15824f),
    warning: rgb(0xa86a00),
    bad: rgb(0xcf3440),
    keyword: rgb(0x2757c4),
    scrim: Color32::from_black_alpha(70),
    ground: all([0xdde8d6, 0xd6e2cf]),
    floor: rgb(0xe9edf4),
    wall: all([0x9ba4b0, 0x77818f]),
    hues: all([
        0x6c4fd6, 0x0b8278, 0x1672c2, 0x9a6b00, 0x487f1c, 0xc93a5c, 0xbf5515, 0xa23cb5, 0x6e6a50,
    ]),
};

impl Tokens {
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    pub fn of_theme(theme: Theme) -> &'static Self {
        if theme == Theme::Dark { &DARK } else { &LIGHT }
    }

    /// A goal's colour, which is the same everywhere.
    pub fn goal(&self, game: &Game, goal: &Name) -> Color32 {
        let index = game.goals.iter().position(|other| other.name == *goal);
        self.hue(index.unwrap_or_else(|| stable_hash(goal) as usize))
    }

    pub fn hue(&self, index: usize) -> Color32 {
        self.hues[index % self.hues.len()]
    }

    /// A colour thinned to a background on which it can itself be read.
    pub fn wash(&self, colour: Color32) -> Color32 {
        self.panel.lerp_to_gamma(colour, if self.dark { 0.2 } else { 0.13 })
    }

    /// Behind what is selected.
    pub fn selected(&self) -> Color32 {
        self.panel.lerp_to_gamma(self.accent, if self.dark { 0.26 } else { 0.16 })
    }

    pub fn line(&self) -> Stroke {
        Stroke::new(1.0, self.border)
    }

    pub fn panel_frame(&self, margin: impl Into<Margin>) -> Frame {
        Frame::new().fill(self.panel).inner_margin(margin)
    }

    pub fn canvas_frame(&self) -> Frame {
        Frame::new().fill(self.canvas)
    }
}

pub mod font {
    use super::{FontFamily, FontId};

    pub(super) const BOLD: &str = "bold";
    pub(super) const ICONS: &str = "icons";
    pub(super) const INLINE_ICONS: &str = "inline icons";

    pub fn body() -> FontId {
        FontId::proportional(13.0)
    }

    pub fn small() -> FontId {
        FontId::proportional(11.5)
    }

    pub fn code() -> FontId {
        FontId::monospace(12.0)
    }

    pub fn bold(size: f32) -> FontId {
        FontId::new(size, FontFamily::Name(BOLD.into()))
    }

    pub fn icon(size: f32) -> FontId {
        FontId::new(size, FontFamily::Name(ICONS.into()))
    }

    /// For an icon on the baseline of a label, where it would otherwise stand too high.
    pub fn inline_icon() -> FontId {
        FontId::new(14.0, FontFamily::Name(INLINE_ICONS.into()))
    }
}
