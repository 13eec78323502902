//! The guide and the reference, with a search.

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::{Buttons, Form, manual_pictures::ManualPictures};
use crate::{
    ide::{
        theme::{GAP, ROW, Tokens, font},
        widgets,
    },
    manual::{self, Block, Found, Location, Span},
};

const CONTENTS_WIDTH: f32 = 220.0;

pub struct ManualForm {
    query: String,
    /// The results are shown in place of the page while there is a query.
    found: Vec<Found>,

    page: usize,
    /// The block to scroll to when the page is next shown.
    wanted: Option<usize>,
    /// The pages to go back to.
    earlier: Vec<usize>,
    /// The search field takes the keyboard when it is next shown.
    grabs_focus: bool,
    pictures: ManualPictures,
}

impl ManualForm {
    pub fn new() -> Self {
        Self {
            query: String::new(),
            found: Vec::new(),
            page: 0,
            wanted: None,
            earlier: Vec::new(),
            grabs_focus: true,
            pictures: ManualPictures::default(),
        }
    }

    fn go_to(&mut self, Location { page, block }: Location) {
        self.earlier.extend((page != self.page).then_some(self.page));
        (self.page, self.wanted) = (page, Some(block));
        self.query.clear();
    }

    fn contents(&self, ui: &mut Ui) -> Option<Location> {
        ui.spacing_mut().item_spacing.y = 1.0;
        let (mut chosen, mut folder) = (None, "");
        for (index, page) in manual::pages().iter().enumerate() {
            let (own, _) = page.path.split_once('/').unwrap_or_default();
            if std::mem::replace(&mut folder, own) != own {
                ui.horizontal(|ui| widgets::title(ui, crate::game::capitalised(own)));
            }
            let is_shown = index == self.page && self.query.is_empty();
            let row =
                widgets::row(ui, &format!("Page {}", page.title), is_shown, ROW - 2.0, |ui| {
                    ui.add(Label::new(&page.title).truncate());
                });
            chosen = row.clicked().then_some(Location { page: index, block: 0 }).or(chosen);
        }
        chosen
    }

    fn results(&self, ui: &mut Ui) -> Option<Location> {
        ui.spacing_mut().item_spacing.y = 2.0;
        if self.found.is_empty() {
            widgets::note(ui, "No section has all of these words. Try fewer, or shorter ones.");
        }
        let mut chosen = None;
        for Found { location, title, excerpt } in &self.found {
            chosen = ui.link(title).clicked().then_some(*location).or(chosen);
            widgets::note(ui, excerpt);
            ui.add_space(GAP);
        }
        chosen
    }

    fn page(&mut self, ui: &mut Ui) -> Option<Location> {
        let (mut view, wanted) = (
            PageView { page: self.page, pictures: &mut self.pictures, followed: None },
            self.wanted.take(),
        );
        for (index, block) in manual::pages()[self.page].blocks.iter().enumerate() {
            let shown = ui.push_id(index, |ui| view.block(ui, block)).response;
            if wanted == Some(index) {
                shown
                    .scroll_to_me_animation(Some(Align::Min), egui::style::ScrollAnimation::none());
            }
        }
        view.followed
    }
}

struct PageView<'a> {
    page: usize,
    pictures: &'a mut ManualPictures,
    /// Where the link that was clicked leads.
    followed: Option<Location>,
}

impl PageView<'_> {
    fn block(&mut self, ui: &mut Ui, block: &Block) {
        match block {
            Block::Heading(level, _) => {
                ui.add_space(if *level > 1 { GAP } else { 0.0 });
                let size = [20.0, 16.0].get(level - 1).copied().unwrap_or(13.5);
                ui.label(
                    RichText::new(block.text()).font(font::bold(size)).color(Tokens::of(ui).strong),
                );
            }
            Block::Paragraph(spans) => self.spans(ui, spans, false),
            Block::Item(marker, spans) => {
                ui.spacing_mut().interact_size.y = 0.0;
                ui.horizontal_top(|ui| {
                    ui.add_sized([18.0, 16.0], Label::new(marker));
                    ui.vertical(|ui| self.spans(ui, spans, false));
                });
            }
            Block::Code(text) => widgets::code_block(ui, RichText::new(text).monospace()),
            Block::Picture(file, caption) => self.pictures.show(ui, file, caption),
            Block::Table(rows) => self.table(ui, rows),
        }
    }

    /// Columns share the width by the square roots of their longest texts.
    fn table(&mut self, ui: &mut Ui, rows: &[Vec<Vec<Span>>]) {
        let length = |cell: &Vec<Span>| cell.iter().map(|span| span.text.len()).sum::<usize>();
        let longest =
            |column| rows.iter().filter_map(|row: &Vec<_>| row.get(column)).map(length).max();
        let shares: Vec<f32> =
            (0..).map_while(longest).map(|it| (it.max(4) as f32).sqrt()).collect();
        let unit = (ui.available_width() - GAP * shares.len() as f32) / shares.iter().sum::<f32>();
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 0.0);
        for (index, row) in rows.iter().enumerate() {
            ui.horizontal_top(|ui| {
                for (cell, share) in row.iter().zip(&shares) {
                    ui.allocate_ui_with_layout(
                        vec2(share * unit, 0.0),
                        Layout::top_down(Align::Min),
                        |ui| {
                            ui.set_width(share * unit);
                            self.spans(ui, cell, index == 0);
                        },
                    );
                }
            });
            ui.separator();
        }
    }

    fn spans(&mut self, ui: &mut Ui, spans: &[Span], is_heading: bool) {
        let (tokens, spacing) = (Tokens::of(ui), ui.spacing().clone());
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(0.0, 2.0), 17.0);
        ui.horizontal_wrapped(|ui| {
            for span in spans {
                let mut text = RichText::new(&span.text);
                if span.is_code {
                    text = text.monospace().background_color(tokens.raised);
                } else if span.is_strong || is_heading {
                    text = text.font(font::bold(13.0)).color(tokens.strong);
                }
                match span.link.as_ref().and_then(|link| manual::follow(self.page, link)) {
                    Some(target) => {
                        self.followed = ui.link(text).clicked().then_some(target).or(self.followed)
                    }
                    None => drop(ui.label(text)),
                }
            }
        });
        *ui.spacing_mut() = spacing;
    }
}

impl Form for ManualForm {
    fn title(&self) -> String {
        "Guide and reference".into()
    }

    fn width(&self) -> f32 {
        980.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        // The page is remembered, so that a reader can close the dialog to try a step.
        let last_page = egui::Id::unique("manual page");
        self.page = ui.data(|data| data.get_temp(last_page)).unwrap_or(self.page);
        ui.horizontal(|ui| {
            let back = ui.add_enabled_ui(!self.earlier.is_empty(), |ui| {
                widgets::tool(ui, Icon::ArrowLeft, "Back")
            });
            if back.inner.clicked() {
                self.page = self.earlier.pop().unwrap_or(self.page);
                self.query.clear();
            }
            let hint = "Search the guide and the reference";
            let field = widgets::text_field(
                ui,
                "Search the manual",
                &mut self.query,
                hint,
                ui.available_width(),
            );
            if !ui.is_sizing_pass() && std::mem::take(&mut self.grabs_focus) {
                field.request_focus();
            }
            if field.changed() {
                ui.ctx().request_repaint();
                self.found = manual::search(&self.query);
            }
        });
        let (height, mut chosen) =
            (ui.ctx().content_rect().height() - 200.0 - ROW - GAP * 2.0, None);
        let mut column =
            |ui: &mut Ui,
             id: (&str, usize),
             width: f32,
             contents: &mut dyn FnMut(&mut Ui) -> Option<Location>| {
                ui.allocate_ui_with_layout(
                    vec2(width, height),
                    Layout::top_down(Align::Min),
                    |ui| {
                        ScrollArea::vertical()
                            .id_salt(id)
                            .auto_shrink(false)
                            .max_height(height)
                            .show(ui, |ui| {
                                ui.set_max_width(width - GAP * 2.0);
                                chosen = contents(ui).or(chosen);
                            });
                    },
                );
            };
        ui.horizontal_top(|ui| {
            column(ui, ("contents", 0), CONTENTS_WIDTH, &mut |ui| self.contents(ui));
            match self.query.trim().is_empty() {
                true => {
                    column(ui, ("page", self.page), ui.available_width(), &mut |ui| self.page(ui))
                }
                false => {
                    column(ui, ("results", 0), ui.available_width(), &mut |ui| self.results(ui))
                }
            }
        });
        if let Some(location) = chosen {
            self.go_to(location);
            ui.ctx().request_repaint();
        }
        ui.data_mut(|data| data.insert_temp(last_page, self.page));
        Buttons::default()
    }
}
