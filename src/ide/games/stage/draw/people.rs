//! People: their clothes, their faces, their walk and their gestures.

use egui::{Color32, Pos2, vec2};

use super::{GOLD, INK, PAPER, SHADOW, STEEL, StageEntity, darker, lighter, props};
use crate::{
    game::stable_hash,
    ide::{
        picture::{Figure, Pen, arc},
        theme::rgb,
    },
};

const HEAD: f32 = 0.3;

#[derive(Clone, Copy, Default)]
pub struct CharacterPose {
    /// In ticks.
    pub clock: f32,
    pub walking: bool,
}

struct Person<'a> {
    look: &'a str,
    gesture: &'a str,
    clothes: Color32,
    hair: Color32,
    skin: Color32,
    from_behind: bool,
    /// How far the face is turned to the side.
    turn: f32,
    speaking: bool,
    /// Goes from -1 to 1 and back.
    beat: f32,
}

/// Clothes, hair and skin. Where the scene gives none, the id chooses.
pub fn colours(it: StageEntity<'_>) -> [Color32; 3] {
    let usual: [&[u32]; 3] = [
        &[0x3f6b9a, 0x9a4a3f, 0x4f7d59, 0x7b4b94, 0xb58a3a, 0x3d7f86, 0x555b66],
        &[0x2a1d15, 0x7a3e1d, 0xb9822f, 0x1d1616, 0x8d8782],
        &[0xf1c9a5, 0xd9a77c, 0x8d5a3a],
    ];
    [0, 1, 2].map(|part| {
        let given = it
            .list("colours")
            .get(part)
            .and_then(|colour| Color32::from_hex(colour.as_text()?).ok());
        given.unwrap_or_else(|| {
            rgb(usual[part][(stable_hash(&it.0.id) % usual[part].len() as u64) as usize])
        })
    })
}

pub fn draw(
    figures: &mut Vec<Figure>,
    at: Pos2,
    it: StageEntity<'_>,
    held: Option<StageEntity<'_>>,
    pose: CharacterPose,
) {
    let ([clothes, hair, skin], facing) =
        (colours(it), it.text("facing").map_or("", |facing| facing.as_str()));
    let gesture = it.text("gesture").map_or("", |gesture| gesture.as_str());
    let person = Person {
        look: it.look(),
        gesture,
        clothes,
        hair,
        skin,
        from_behind: facing == "north",
        turn: if ["east", "west"].contains(&facing) { 0.09 } else { 0.0 },
        speaking: it.text("saying").is_some(),
        beat: (pose.clock * 1.1).sin(),
    };
    Pen::new(figures, at, 1.0).polygon(&arc([0.0, 0.38], [0.36, 0.13], 0.0, 0.96), SHADOW);
    if person.look == "wyrm" {
        return person
            .wyrm(&mut Pen::new(figures, at, 1.0).facing_left(facing == "west"), it.is("down"));
    }
    if it.is("down") {
        return person.fallen(&mut Pen::new(figures, at, 1.0));
    }
    let (seated, swing) =
        (it.text("seat").is_some() && !pose.walking, if pose.walking { person.beat } else { 0.0 });
    let mirror = if facing == "west" { -1.0 } else { 1.0 };
    let stoop = match gesture {
        "bow" => 0.14,
        "laugh" | "cry" => 0.03 * person.beat,
        _ if seated => 0.1,
        _ => -0.04 * swing.abs(),
    };
    person.legs(&mut Pen::new(figures, at, 1.0).facing_left(mirror < 0.0), swing);
    let trunk = at + vec2(if gesture == "strike" { 0.15 * mirror } else { 0.0 }, stoop);
    let mut pen = Pen::new(figures, trunk, 1.0).facing_left(mirror < 0.0);
    person.body(&mut pen, stoop);
    let nod = match gesture {
        "bow" => vec2(person.turn * 1.5 * mirror, 0.14),
        "nod" => vec2(0.0, 0.04 + 0.05 * person.beat),
        "shrug" => vec2(0.0, 0.05),
        _ => vec2(0.0, 0.0),
    };
    person.head(
        &mut Pen::new(figures, trunk + vec2(0.0, -0.62) + nod, 1.0).facing_left(mirror < 0.0),
    );
    let [x, y] = person.arms(&mut Pen::new(figures, trunk, 1.0).facing_left(mirror < 0.0), swing);
    if let Some(prop) = held {
        props::draw(
            &mut Pen::new(figures, trunk + vec2((x + 0.08) * mirror, y - 0.1), 0.6)
                .facing_left(mirror < 0.0),
            prop,
        );
    }
}

impl Person<'_> {
    fn legs(&self, pen: &mut Pen<'_>, swing: f32) {
        for side in [-1.0, 1.0] {
            let foot =
                [side * (0.11 + swing * self.turn * 1.6), 0.36 - (side * swing).max(0.0) * 0.1];
            pen.line(&[[side * 0.1, 0.05], foot], 0.15, darker(self.clothes, 0.35));
            pen.slab(
                [foot[0] - 0.09, foot[1] - 0.03, foot[0] + 0.09 + self.turn / 2.0, foot[1] + 0.07],
                0.05,
                INK,
            );
        }
    }

    fn body(&self, pen: &mut Pen<'_>, stoop: f32) {
        let (clothes, middle, hem) = (self.clothes, self.turn, 0.36 - stoop.max(0.0));
        if ["gown", "apron", "rogue"].contains(&self.look) {
            pen.polygon(
                &[[-0.17, -0.15], [0.17, -0.15], [0.36, hem], [-0.36, hem]],
                darker(clothes, 0.06),
            );
            pen.slab([-0.2, -0.38, 0.2, 0.0], 0.1, clothes);
        } else {
            pen.slab([-0.25, -0.38, 0.25, 0.16], 0.11, clothes);
        }
        let bib = |pen: &mut Pen<'_>, colour| {
            pen.polygon(&[[middle - 0.13, -0.36], [middle + 0.13, -0.36], [middle, 0.02]], colour)
        };
        match self.look {
            "gown" => pen.slab([-0.2, -0.1, 0.2, -0.03], 0.02, darker(clothes, 0.35)),
            "guard" | "rogue" => {
                pen.slab(
                    [-0.18, -0.34, 0.18, -0.05],
                    0.08,
                    if self.look == "guard" { STEEL } else { darker(clothes, 0.2) },
                );
                pen.slab([-0.25, -0.03, 0.25, 0.05], 0.0, INK);
            }
            _ if self.from_behind => {}
            "apron" => pen.polygon(
                &[
                    [middle - 0.1, -0.28],
                    [middle + 0.1, -0.28],
                    [middle + 0.2, hem - 0.06],
                    [middle - 0.2, hem - 0.06],
                ],
                PAPER,
            ),
            "butler" => {
                bib(pen, PAPER);
                pen.slab([middle - 0.09, -0.3, middle + 0.09, -0.23], 0.02, INK);
            }
            "elder" => bib(pen, GOLD),
            _ => {
                bib(pen, PAPER);
                pen.line(&[[middle, -0.3], [middle, -0.08]], 0.06, rgb(0xa8323c));
            }
        }
    }

    /// Gives the position of the leading hand.
    fn arms(&self, pen: &mut Pen<'_>, swing: f32) -> [f32; 2] {
        let (back, front) = ([-0.33, 0.04 + 0.08 * swing], [0.33, 0.04 - 0.08 * swing]);
        let hands = match self.gesture {
            "wave" => [back, [0.5 + 0.1 * self.beat, -0.72]],
            "point" => [back, [0.66, -0.34]],
            "strike" => [[-0.15, -0.15], [0.66, -0.36 + 0.22 * self.beat]],
            "shrug" => [[-0.5, -0.34], [0.5, -0.34]],
            "bow" => [[-0.4, -0.05], [0.0, -0.02]],
            "cry" | "gasp" => [[-0.22, -0.46], [0.24, -0.46]],
            "" if self.speaking => [back, [0.42, -0.12 + 0.05 * self.beat]],
            "" | "smile" | "frown" | "nod" | "laugh" => [back, front],
            _ => [[-0.42, -0.2 + 0.12 * self.beat], [0.42, -0.2 - 0.12 * self.beat]],
        };
        for (shoulder, hand) in [-0.21, 0.21].into_iter().zip(hands) {
            pen.line(&[[shoulder, -0.29], hand], 0.12, darker(self.clothes, 0.15));
            pen.disc(
                hand[0],
                hand[1],
                0.075,
                if self.look == "butler" { PAPER } else { self.skin },
            );
        }
        hands[1]
    }

    /// Around the pen's origin.
    fn head(&self, pen: &mut Pen<'_>) {
        let crown = match self.look {
            "guard" => STEEL,
            "rogue" => darker(self.clothes, 0.2),
            _ => self.hair,
        };
        match self.look {
            "gown" | "apron" => {
                pen.disc(-self.turn, -0.32, 0.14, crown);
                pen.slab([-0.34, -0.2, 0.34 - self.turn, 0.3], 0.16, crown);
            }
            "rogue" => pen.disc(0.0, 0.0, HEAD + 0.06, crown),
            "guard" => pen.slab([-0.05, -0.48, 0.05, -0.25], 0.05, rgb(0xc8323f)),
            _ => {}
        }
        pen.disc(0.0, 0.0, HEAD, if self.from_behind { crown } else { self.skin });
        if self.look == "elder" {
            pen.disc(0.0, -0.1, 0.19, self.skin);
            for x in [-0.27, 0.27] {
                pen.disc(x, -0.02, 0.09, crown);
            }
        } else {
            pen.polygon(&arc([0.0, -0.02], [HEAD + 0.02; 2], 0.52 - self.turn, 0.96), crown);
        }
        if !self.from_behind {
            self.face(pen);
        }
    }

    fn face(&self, pen: &mut Pen<'_>) {
        let (x, lips) = (self.turn, rgb(0x7c2f2f));
        for side in [-1.0, 1.0] {
            let eye = x + side * 0.11;
            pen.disc(eye, 0.03, 0.04, INK);
            match self.gesture {
                "frown" | "strike" => {
                    pen.line(&[[eye + side * 0.07, -0.08], [eye - side * 0.06, -0.02]], 0.035, INK)
                }
                "cry" => pen.disc(eye + side * 0.03, 0.14 + 0.04 * self.beat, 0.045, rgb(0x6fc4f2)),
                "smile" | "laugh" => pen.disc(eye + side * 0.07, 0.12, 0.05, rgb(0xe88d84)),
                _ => {}
            }
        }
        match self.gesture {
            "smile" | "wave" => pen.line(&arc([x, 0.12], [0.11, 0.09], 0.05, 0.45), 0.04, lips),
            "laugh" => pen.polygon(&arc([x, 0.13], [0.11, 0.12], 0.0, 0.5), lips),
            "frown" | "cry" | "strike" => {
                pen.line(&arc([x, 0.23], [0.09, 0.07], 0.55, 0.95), 0.04, lips)
            }
            "gasp" => pen.disc(x, 0.18, 0.07, lips),
            _ if self.speaking => {
                pen.slab([x - 0.06, 0.14, x + 0.06, 0.21 + 0.035 * self.beat], 0.04, lips)
            }
            _ => pen.line(&[[x - 0.05, 0.18], [x + 0.05, 0.18]], 0.025, darker(self.skin, 0.35)),
        }
        if self.look == "elder" {
            pen.slab([x - 0.15, 0.09, x + 0.15, 0.16], 0.04, lighter(self.hair, 0.3));
        }
    }

    /// A small dragon, in the colour of its clothes.
    fn wyrm(&self, pen: &mut Pen<'_>, down: bool) {
        let (hide, lift) = (self.clothes, if down { 0.7 } else { 0.0 });
        pen.polygon(&[[-0.25, 0.0], [-0.25, 0.35], [-0.85, 0.1]], hide);
        pen.slab([-0.42, -0.2, 0.38, 0.4], 0.3, hide);
        pen.polygon(
            &[[0.05, -0.05], [-0.15, lift - 0.8], [-0.65, lift * 0.6 - 0.45], [-0.35, 0.0]],
            darker(hide, 0.3),
        );
        pen.line(&[[0.15, 0.05], [0.3, lift - 0.5]], 0.28, hide);
        pen.polygon(&[[0.14, lift - 0.62], [0.05, lift - 0.95], [0.32, lift - 0.7]], PAPER);
        pen.slab([0.1, lift - 0.72, 0.72, lift - 0.38], 0.15, hide);
        pen.disc(0.36, lift - 0.58, 0.05, if down { INK } else { GOLD });
        if self.gesture == "strike" {
            pen.polygon(&[[0.7, -0.5], [1.2, -0.7], [1.2 + 0.1 * self.beat, -0.3]], rgb(0xf08a2e));
        }
    }

    fn fallen(&self, pen: &mut Pen<'_>) {
        for y in [0.14, 0.3] {
            pen.line(&[[0.2, 0.2], [0.62, y]], 0.14, darker(self.clothes, 0.35));
        }
        pen.slab([-0.25, 0.0, 0.32, 0.42], 0.12, self.clothes);
        pen.disc(-0.48, 0.18, 0.28, self.hair);
        pen.disc(-0.42, 0.18, 0.24, self.skin);
        for y in [0.09, 0.27] {
            pen.line(&[[-0.44, y - 0.05], [-0.44, y + 0.05]], 0.035, INK);
        }
        for [x, y] in [[-0.65, -0.25], [-0.42, -0.32], [-0.2, -0.22]] {
            pen.disc(x, y, 0.05, GOLD);
        }
    }
}
