//! The set-up form of the RTS.

use std::{
    any::Any,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Ui;

use crate::{
    game::Error,
    ide::{
        command::{Command, DialogKind},
        context::ViewContext,
        games::SetupForm,
        model::Model,
        play::PlayCommand,
        widgets,
    },
    live::{
        PlayMode, Setup,
        rts::{Opponent, RtsSetup, project_map},
    },
    microrts::{BUILT_IN_MAPS, built_in_map},
    project::files,
};

/// The workspace's set-up on another map, which is copied into the project unless it is built in.
pub fn on_map(model: &mut Model, path: &Path) -> Result<RtsSetup, Error> {
    let setup = (&**model.setup() as &dyn Any).downcast_ref::<RtsSetup>().cloned();
    let setup = setup.ok_or_else(|| {
        Error::new("this is a map for the RTS, which is not the game here").in_file(path.display())
    })?;
    let mut map = project_map(&model.project, path)?;
    if built_in_map(&map.name).is_none() {
        map.name = model.project.add_map(path)?.to_string_lossy().into();
    }
    Ok(RtsSetup { map: map.with_fog(setup.map.has_fog()), ..setup })
}

impl SetupForm for RtsSetup {
    fn form(
        &self,
        ui: &mut Ui,
        ViewContext { model, out, .. }: ViewContext<'_>,
        purpose: PlayMode,
    ) {
        let change = |setup| out.send(PlayCommand::Setup(Arc::new(setup)));
        widgets::field(ui, "Map", |ui, width| {
            let built_in = BUILT_IN_MAPS.iter().map(|(name, _)| PathBuf::from(name));
            let maps = built_in
                .chain(model.project.maps().map(PathBuf::from))
                .map(|path| (Command::from(PlayCommand::Map(path.clone())), files::stem(&path)));
            let maps = maps.chain([(DialogKind::OpenMap.into(), "Open a microRTS map…".into())]);
            if let Some(command) = widgets::menu(ui, "Map", &self.title(), width, maps) {
                out.send(command);
            }
        });
        let mut fog = self.map.has_fog();
        widgets::field(ui, "", |ui, _| ui.checkbox(&mut fog, "Fog of war"));
        if fog != self.map.has_fog() {
            change(Self { map: self.map.clone().with_fog(fog), ..self.clone() });
        }
        widgets::field(ui, "Side", |ui, _| {
            let chosen = widgets::segments(
                ui,
                &self.side,
                [0, 1].map(|side| (side, format!("Player {side}"))),
            );
            if let Some(side) = chosen {
                change(Self { side, ..self.clone() });
            }
        });
        widgets::field(ui, "Opponent", |ui, width| {
            let opponents = Opponent::all(&model.project).map(|it| (it.clone(), it.name()));
            let chosen = widgets::menu(ui, "Opponent", &self.opponent.name(), width, opponents);
            if let Some(opponent) = chosen {
                change(Self { opponent, ..self.clone() });
            }
        });
        if let Opponent::Script(script) = self.opponent {
            widgets::field(ui, "", |ui, _| widgets::note(ui, script.about()));
        }
        if purpose == PlayMode::Rehearse {
            let mut seed = self.seed as f64;
            widgets::field(ui, "Seed", |ui, _| widgets::number_field(ui, "Seed", &mut seed));
            if seed != self.seed as f64 {
                change(Self { seed: seed as u64, ..self.clone() });
            }
        }
    }
}
