//! Every command, file and behavior, found by typing a part of its name.

use egui::{Align2, Context, Frame, Id, Key, Modal, Modifiers, ScrollArea, vec2};

use crate::ide::{
    command::{Binding, Command, DialogKind, Outbox, Select, keys_text},
    model::Model,
    theme::{ROW, Tokens},
    widgets,
    workspace::WorkspaceId,
};

pub struct Palette {
    /// Each choice's name, the remark at the right of its row, and its commands.
    choices: Vec<(String, String, Vec<Command>)>,
    typed: String,
    /// An index among the choices that match what was typed.
    chosen: usize,
}

impl Palette {
    pub fn new(ctx: &Context, bindings: Vec<Binding>, model: Option<&Model>) -> Self {
        let usable =
            bindings.into_iter().filter(|it| it.enabled && !matches!(it.command, Command::Palette));
        let mut choices: Vec<_> =
            usable.map(|it| (it.label.clone(), keys_text(ctx, &it), vec![it.command])).collect();
        if let Some(model) = model {
            let mut add = |name: String, kind: &str, select: Select, workspace: WorkspaceId| {
                choices.push((name, kind.into(), vec![select.into(), workspace.into()]));
            };
            for trace in model.project.traces() {
                add(
                    trace.name(),
                    "Trace",
                    Select::Trace(trace.path.clone()),
                    WorkspaceId::ANNOTATE,
                );
            }
            for library in model.project.libraries() {
                add(
                    library.name(),
                    "Library",
                    Select::Library(library.path.clone()),
                    WorkspaceId::BEHAVIORS,
                );
            }
            for behavior in model.library_index.iter().flat_map(|index| index.behaviors.iter()) {
                add(
                    behavior.goal.to_string(),
                    "Behavior",
                    Select::Behavior(behavior.id),
                    WorkspaceId::BEHAVIORS,
                );
            }
            let goals = model.game().goals.iter().map(|goal| &goal.name);
            choices.extend(goals.map(|it| {
                (it.to_string(), "Goal".into(), vec![DialogKind::Goal(Some(it.clone())).into()])
            }));
        }
        Self { choices, typed: String::new(), chosen: 0 }
    }

    /// Shows it, and says whether it is to stay open.
    pub fn show(&mut self, ctx: &Context, out: &Outbox) -> bool {
        let (id, tokens) = (Id::unique("palette"), Tokens::of_theme(ctx.theme()));
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ctx.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 72.0));
        let modal =
            Modal::new(id).area(area).frame(Frame::window(&ctx.global_style()).inner_margin(10));
        let shown = modal.backdrop_color(tokens.scrim).show(ctx, |ui| {
            ui.set_width(480.0);
            let field = widgets::text_field(ui, "Search", &mut self.typed, "A command, a file or a behavior", 480.0);
            field.request_focus();
            let scored = self.choices.iter().filter_map(|choice| Some((match_cost(&self.typed, &choice.0)?, choice)));
            let mut fitting: Vec<_> = scored.collect();
            fitting.sort_by_key(|(match_cost, _)| *match_cost);
            let moved = (self.chosen + down).saturating_sub(up).min(fitting.len().saturating_sub(1));
            self.chosen = if field.changed() { 0 } else { moved };
            let mut taken = fitting.get(self.chosen).filter(|_| enter > 0).map(|(_, choice)| &choice.2);
            ui.spacing_mut().item_spacing.y = 1.0;
            let tallest = (ctx.content_rect().height() - 180.0).min(380.0);
            ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, |ui| {
                for (index, (_, (name, remark, commands))) in fitting.iter().enumerate() {
                    let row =
                        widgets::row(ui, name, index == self.chosen, ROW + 2.0, |ui| widgets::entry(ui, name, remark));
                    if index == self.chosen && (up + down > 0 || field.changed()) {
                        row.scroll_to_me(None);
                    }
                    taken = row.clicked().then_some(commands).or(taken);
                }
                if fitting.is_empty() {
                    widgets::note(ui, "Nothing is called so in this game, or among this workspace's commands.");
                }
            });
            for command in taken.into_iter().flatten() { out.send(command.clone()); }
            taken.is_none()
        });
        shown.inner && !shown.should_close()
    }
}

/// How many letters of a name are passed over to find the typed ones in order; `None` if they are
/// not there.
fn match_cost(typed: &str, name: &str) -> Option<usize> {
    let (typed, name) = (typed.trim().to_lowercase(), name.to_lowercase());
    if let Some(offset) = name.find(&typed) {
        return Some(usize::from(offset > 0));
    }
    let mut rest = name.chars();
    let gaps = typed
        .chars()
        .filter(|it| !it.is_whitespace())
        .map(|wanted| rest.position(|it| it == wanted));
    gaps.sum::<Option<usize>>().map(|passed| passed + 2)
}
