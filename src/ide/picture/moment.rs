//! The picture of one moment of a trace.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Pos2, Rect, Vec2};
use image::{ImageFormat, RgbaImage, imageops};

use super::{Drawing, Figure, raster::Rasterizer, schematic, to_pos2};
use crate::{
    game::{Action, Error, Game, ParamType, State},
    ide::{games, theme::Tokens},
    index::{EntityLabels, TraceIndex},
    project::{FileKind, Output, PathScope, files, output::Backup},
    trace::{ShownAction, Trace},
};

/// All that its picture depends on, so that it can be drawn on any thread.
#[derive(Clone)]
pub struct MomentPicture {
    pub game: Arc<Game>,
    pub labels: Arc<EntityLabels>,
    pub state: State,
    /// The action whose actor and target are highlighted.
    pub action: Option<Action>,
    /// The game's own screenshot, which is shown in place of a drawing.
    pub screenshot: Option<Screenshot>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Screenshot {
    pub project: PathBuf,
    pub trace: PathBuf,
    pub image: String,
}

impl Screenshot {
    pub fn load(&self) -> Result<RgbaImage, Error> {
        let path = PathScope::within(&self.project, &self.trace).find(&self.image)?;
        let image = image::load_from_memory(&files::read_bytes(&path)?);
        let refuse = |error| {
            Error::new(format!("cannot show it as a PNG image: {error}")).in_file(path.display())
        };
        image.map(|image| image.into_rgba8()).map_err(refuse)
    }
}

impl MomentPicture {
    pub fn scene(&self, tokens: &Tokens) -> Drawing {
        let built_in = games::of(&self.game.name).draw_state(&self.state, tokens);
        let mut scene = built_in
            .unwrap_or_else(|| schematic::scene(&self.game, &self.state, &self.labels, tokens));
        let (actor, targets) = self.cast(&scene);
        for target in targets {
            scene.brackets(target, tokens.warning);
            actor.inspect(|actor| scene.arrow(*actor, target, tokens.warning));
        }
        actor.inspect(|actor| scene.ring(*actor, tokens.strong));
        scene
    }

    /// Where the actor is, and the entities and positions that it acts on.
    fn cast(&self, scene: &Drawing) -> (Option<Pos2>, Vec<Pos2>) {
        let Some(action) = &self.action else { return (None, Vec::new()) };
        let params = self.game.action(&action.name).map_or(&[][..], |known| &known.params);
        let targets = params.iter().filter_map(|param| {
            let value = action.args.value(&param.name)?;
            match param.kind {
                ParamType::Entity => scene.anchor_of(&value.as_id()?),
                ParamType::Position => value.as_point().map(to_pos2),
                _ => None,
            }
        });
        (scene.anchor_of(&action.actor), targets.collect())
    }

    /// Where the action is: the actor first.
    pub fn positions(&self, scene: &Drawing) -> Vec<Pos2> {
        let (actor, targets) = self.cast(scene);
        actor.into_iter().chain(targets).collect()
    }

    /// A drawing of the actor and its target, with what is around them. Where they are too far
    /// apart to be made out in one picture, each gets half of it.
    pub(super) fn close_up(
        &self,
        rasterizer: &mut Rasterizer,
        size: [u32; 2],
        tokens: &Tokens,
    ) -> Option<RgbaImage> {
        let mut scene = self.scene(tokens);
        // A thumbnail would cut names in two, and has them beside it anyway.
        scene
            .figures
            .retain(|figure| size[0] > 200 || !matches!(figure, Figure::Text { icon: false, .. }));
        let positions = self.positions(&scene);
        let whole = framing(&scene, &positions, size);
        let pixels_a_unit = size[0] as f32 * scene.unit / whole.width();
        // The ground goes on to the picture's edges, wherever the world ends.
        let ground = match scene.figures.first() {
            Some(Figure::Slab { fill, .. }) => *fill,
            _ => tokens.canvas,
        };
        let mut draw = |part, size| rasterizer.draw(&scene.figures, part, size, ground);
        let ([actor, .., target], true) = (&positions[..], pixels_a_unit < 13.0) else {
            return draw(whole, size);
        };
        let (half, mut both) =
            ([(size[0] / 2).saturating_sub(1), size[1]], RgbaImage::new(size[0], size[1]));
        for (centre, left) in [(actor, 0), (target, size[0] - half[0])] {
            imageops::replace(
                &mut both,
                &draw(framing(&scene, &[*centre], half), half)?,
                left.into(),
                0,
            );
        }
        Some(both)
    }

    pub fn save_png(&self, path: &Path, tokens: &Tokens) -> Result<Backup, Error> {
        const LONGEST_SIDE: f32 = 1024.0;
        let drawn = || {
            let scene = self.scene(tokens);
            let size = scene.bounds.size() * LONGEST_SIDE / scene.bounds.size().max_elem();
            let image = Rasterizer::new().draw(
                &scene.figures,
                scene.bounds,
                [size.x as u32, size.y as u32],
                tokens.canvas,
            );
            image.ok_or_else(|| {
                Error::new("there is nothing to draw at this moment").in_file(path.display())
            })
        };
        // As in the window, a screenshot that cannot be shown gives way to the drawing.
        let image = self
            .screenshot
            .as_ref()
            .and_then(|screenshot| screenshot.load().ok())
            .map_or_else(drawn, Ok)?;
        let mut bytes = Cursor::new(Vec::new());
        image
            .write_to(&mut bytes, ImageFormat::Png)
            .map_err(|error| Error::new(error).in_file(path.display()))?;
        Output::new(path, &FileKind::Png, &[])?.write(bytes.into_inner())
    }
}

/// The part of a drawing that shows some positions in a picture of this size; without positions,
/// all of it.
fn framing(scene: &Drawing, positions: &[Pos2], [width, height]: [u32; 2]) -> Rect {
    let wanted = if positions.is_empty() {
        scene.bounds
    } else {
        Rect::from_points(positions).expand(scene.unit * 0.9)
    };
    let shape = Vec2::new(width as f32, height as f32);
    let span = shape * (wanted.size().max(Vec2::new(0.0, scene.unit * 2.6)) / shape).max_elem();
    scene.framing(wanted.center(), span)
}

/// The picture of an entry of any trace. `files` are the project's folder and the trace's path, for
/// its screenshots.
pub fn picture_of_entry(
    (game, labels): (&Arc<Game>, &Arc<EntityLabels>),
    trace: &Trace,
    files: Option<(&PathBuf, &PathBuf)>,
    entry: usize,
    shown: Option<&ShownAction>,
) -> Option<MomentPicture> {
    /// A game may take a screenshot only now and then. Between actions, one this many entries old
    /// stands in.
    const OLDEST_SCREENSHOT: usize = 64;
    let own = trace.entries.get(entry)?;
    let reach = if own.actions.is_empty() { OLDEST_SCREENSHOT } else { 1 };
    let image =
        trace.entries[..=entry].iter().rev().take(reach).find_map(|entry| entry.image.clone());
    let screenshot = image.zip(files);
    Some(MomentPicture {
        game: game.clone(),
        labels: labels.clone(),
        state: own.tick.state.clone(),
        action: shown.map(|shown| shown.action.clone()),
        screenshot: screenshot.map(|(image, (project, trace))| Screenshot {
            project: project.clone(),
            trace: trace.clone(),
            image,
        }),
    })
}

/// The picture of an entry of a stored trace, with an action highlighted.
pub fn picture_of_stored_entry(
    trace_index: &TraceIndex,
    entry: usize,
    shown: Option<&ShownAction>,
) -> Option<MomentPicture> {
    let files = Some((&trace_index.folder, &trace_index.path));
    picture_of_entry(
        (&trace_index.game, &trace_index.labels),
        &trace_index.trace,
        files,
        entry,
        shown,
    )
}
