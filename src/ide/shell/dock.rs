//! The panels of a workspace, which the author can drag into any arrangement.

use std::collections::BTreeMap;

use egui::{Color32, CornerRadius, Id, Margin, RichText, Stroke, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, Style, TabViewer};

use super::{
    accessibility::FocusSkipper,
    layout::{CENTRE, INSPECTOR, PROJECT, Tile},
    stored_workspace::StoredWorkspace,
};
use crate::ide::{
    context::ViewContext,
    pins,
    theme::{Tokens, font},
    timeline::Timeline,
    widgets,
    workspace::{PINS, TIMELINE, Workspace},
};

#[derive(Default)]
pub struct Docks {
    open: BTreeMap<StoredWorkspace, Dock>,
    /// The panel that is to come to the front.
    wanted: Option<&'static str>,
    focus: FocusSkipper,
}

struct Dock {
    state: DockState<String>,
    /// What the state was made from.
    layout: Tile,
}

impl Docks {
    pub fn bring_forward(&mut self, panel: &'static str) {
        self.wanted = Some(panel);
    }

    /// `moved` holds the layouts that the author has changed, and is kept up to date.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: StoredWorkspace,
        mut panels: Panels<'_, '_>,
        moved: &mut BTreeMap<StoredWorkspace, Tile>,
    ) {
        let shown = &panels.all[panels.shown];
        let usual =
            Tile::usual(shown.panels(), ui.ctx().content_rect().size(), shown.share_below());
        let layout = moved
            .get(&workspace)
            .filter(|layout| layout.can_replace(&usual))
            .cloned()
            .unwrap_or(usual);
        let dock = self
            .open
            .entry(workspace)
            .or_insert_with(|| Dock { state: layout.to_dock(), layout: layout.clone() });
        let mut forward: Vec<String> = Vec::new();
        if dock.layout != layout {
            forward.extend(
                dock.state
                    .iter_leaves()
                    .filter_map(|(_, leaf)| leaf.tabs.get(leaf.active.0).cloned()),
            );
            *dock = Dock { state: layout.to_dock(), layout };
        }
        forward.extend(self.wanted.take().map(String::from));
        for (_, leaf) in dock.state.iter_leaves_mut() {
            let index = forward
                .iter()
                .rev()
                .find_map(|title| leaf.tabs.iter().position(|tab| tab == title));
            leaf.active = index.map_or(leaf.active, Into::into);
            // The workspace's own tab, in the bar above, names the centre.
            leaf.tab_bar_hidden = leaf.tabs == [CENTRE];
        }
        self.focus.skip_empty_controls(ui.ctx());
        DockArea::new(&mut dock.state)
            .id(Id::unique(("dock", workspace.name)))
            .style(style(ui))
            .hidable_tab_bars(true)
            .tab_context_menus(false)
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut panels);
        // Only a drag is saved as a new layout. A small window also resizes the panels, but that is
        // not the author's choice.
        let by_hand = ui.input(|input| input.pointer.any_released() && !input.pointer.any_click());
        let now = Tile::of(dock.state.main_surface(), NodeIndex::root());
        if by_hand && now != dock.layout {
            moved.insert(workspace, now.clone());
            dock.layout = now;
        }
    }
}

/// All that the panels of the shown workspace are laid out from.
pub struct Panels<'a, 'd> {
    pub all: &'a mut [Box<dyn Workspace>],
    /// The index of the one that is shown.
    pub shown: usize,
    pub timeline: &'a mut Timeline,
    pub cx: ViewContext<'d>,
}

impl TabViewer for Panels<'_, '_> {
    type Tab = String;

    fn id(&mut self, title: &mut String) -> Id {
        Id::unique(("panel", &*title))
    }

    fn title(&mut self, title: &mut String) -> WidgetText {
        RichText::new(&*title).font(font::bold(12.0)).into()
    }

    fn ui(&mut self, ui: &mut Ui, title: &mut String) {
        let Self { all, shown, timeline, cx } = self;
        match title.as_str() {
            PROJECT => super::files::files(ui, *cx, all),
            CENTRE => all[*shown].centre(ui, *cx),
            INSPECTOR => widgets::scrolled(ui, "inspector", |ui| all[*shown].inspector(ui, *cx)),
            TIMELINE => timeline.show(ui, *cx),
            PINS => pins::show_panel(ui, *cx),
            other => all[*shown].panel(other, ui, *cx),
        }
    }

    fn is_closeable(&self, _: &String) -> bool {
        false
    }

    fn allowed_in_windows(&self, _: &mut String) -> bool {
        false
    }

    fn scroll_bars(&self, _: &String) -> [bool; 2] {
        [false; 2]
    }
}

fn style(ui: &Ui) -> Style {
    let (tokens, mut style) = (Tokens::of(ui), Style::from_egui(ui.style()));
    let ground =
        tokens.panel.lerp_to_gamma(if tokens.dark { tokens.canvas } else { tokens.raised }, 0.6);
    (style.dock_area_padding, style.main_surface_border_stroke) = (None, Stroke::NONE);
    let separator = &mut style.separator;
    (separator.width, separator.extra, separator.extra_interact_width) = (1.0, 60.0, 6.0);
    (separator.color_idle, separator.color_hovered, separator.color_dragged) =
        (tokens.border, tokens.weak, tokens.accent);
    let bar = &mut style.tab_bar;
    (bar.bg_fill, bar.hline_color, bar.height, bar.corner_radius) =
        (ground, tokens.border, 26.0, CornerRadius::ZERO);
    bar.show_scroll_bar_on_overflow = false;
    let tab = &mut style.tab;
    for (look, fill, text, outline) in [
        (&mut tab.active, tokens.panel, tokens.text, tokens.border),
        (&mut tab.focused, tokens.panel, tokens.text, tokens.border),
        (&mut tab.inactive, ground, tokens.weak, ground),
        (&mut tab.hovered, tokens.raised, tokens.strong, tokens.border),
        (&mut tab.active_with_kb_focus, tokens.panel, tokens.strong, tokens.accent),
        (&mut tab.focused_with_kb_focus, tokens.panel, tokens.strong, tokens.accent),
        (&mut tab.inactive_with_kb_focus, ground, tokens.strong, tokens.accent),
    ] {
        (look.bg_fill, look.text_color, look.outline_color, look.corner_radius) =
            (fill, text, outline, CornerRadius::ZERO);
    }
    let body = &mut tab.tab_body;
    (body.inner_margin, body.stroke, body.bg_fill) = (Margin::ZERO, Stroke::NONE, tokens.panel);
    body.corner_radius = CornerRadius::ZERO;
    let buttons = &mut style.buttons;
    (buttons.show_tab_bar_size, buttons.show_tab_bar_hover_expand) = (0.0, 0.0);
    (buttons.show_tab_bar_color, buttons.show_tab_bar_active_color) =
        (Color32::TRANSPARENT, Color32::TRANSPARENT);
    style.overlay.selection_color = tokens.accent.gamma_multiply(0.35);
    style
}
