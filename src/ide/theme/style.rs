//! Gives egui the fonts, spacing and colours of the tokens.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontTweak, Margin,
    Shadow, Stroke, Style, TextStyle, Theme, epaint::text::VariationCoords, style::ScrollStyle,
    vec2,
};

use super::{GAP, RADIUS, ROW, Tokens, font};

pub fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallback = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let inter = |weight: f32| {
        let tweak =
            FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    let icons = |y_offset| {
        FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)
            .tweak(FontTweak { y_offset, ..FontTweak::default() })
    };
    // Icons have a family of their own, since Inter uses some of the same private code points.
    for (name, family, data) in [
        ("text", FontFamily::Proportional, inter(440.0)),
        (font::BOLD, FontFamily::Name(font::BOLD.into()), inter(620.0)),
        (font::ICONS, FontFamily::Name(font::ICONS.into()), icons(0.0)),
        (font::INLINE_ICONS, FontFamily::Name(font::INLINE_ICONS.into()), icons(1.0)),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(data));
        fonts.families.insert(family, [name.into()].into_iter().chain(fallback.clone()).collect());
    }
    fonts
}

pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    for theme in [Theme::Dark, Theme::Light] {
        ctx.style_mut_of(theme, |style| {
            space(style);
            colour(style, Tokens::of_theme(theme));
        });
    }
}

fn space(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, font::small()),
        (TextStyle::Body, font::body()),
        (TextStyle::Button, font::body()),
        (TextStyle::Heading, font::bold(16.0)),
        (TextStyle::Monospace, font::code()),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, 6.0);
    spacing.button_padding = vec2(9.0, 4.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.menu_margin = Margin::same(6);
    spacing.icon_width = 15.0;
    spacing.icon_spacing = 7.0;
    spacing.combo_height = 340.0;
    spacing.tooltip_width = 340.0;
    spacing.scroll =
        ScrollStyle { bar_width: 8.0, floating_allocated_width: 0.0, ..ScrollStyle::thin() };
}

fn colour(style: &mut Style, tokens: &Tokens) {
    let visuals = &mut style.visuals;
    visuals.panel_fill = tokens.panel;
    visuals.window_fill = tokens.panel;
    visuals.window_stroke = Stroke::new(1.0, tokens.hover);
    visuals.extreme_bg_color = tokens.canvas;
    visuals.faint_bg_color = tokens.raised;
    visuals.weak_text_color = Some(tokens.weak);
    visuals.hyperlink_color = tokens.keyword;
    (visuals.warn_fg_color, visuals.error_fg_color) = (tokens.warning, tokens.bad);
    visuals.selection.bg_fill = tokens.selected();
    visuals.selection.stroke = Stroke::new(1.0, tokens.keyword);
    visuals.text_cursor.blink = false;
    (visuals.window_corner_radius, visuals.menu_corner_radius) =
        (CornerRadius::same(10), CornerRadius::same(8));
    let shade = Color32::from_black_alpha(if tokens.dark { 110 } else { 36 });
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 20, spread: 0, color: shade };
    visuals.window_shadow = visuals.popup_shadow;
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, tokens.panel, tokens.text),
        (&mut widgets.inactive, tokens.raised, tokens.text),
        (&mut widgets.hovered, tokens.hover, tokens.strong),
        (&mut widgets.active, tokens.hover, tokens.strong),
        (&mut widgets.open, tokens.hover, tokens.strong),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.expansion) = (fill, fill, 0.0);
        (widget.bg_stroke, widget.fg_stroke) = (tokens.line(), Stroke::new(1.4, text));
        widget.corner_radius = CornerRadius::same(RADIUS);
    }
}
