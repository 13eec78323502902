//! The manual's pictures. Each is decoded on a thread of its own when it first comes into view.

use std::{
    collections::HashMap,
    io::Cursor,
    sync::{Arc, OnceLock},
};

use egui::{
    Color32, ColorImage, Context, Rect, Role, Sense, StrokeKind, TextureHandle, TextureOptions, Ui,
    WidgetInfo, pos2, vec2,
};
use image::{ImageFormat, ImageReader};

use crate::{
    ide::{theme::Tokens, widgets},
    manual,
};

#[derive(Default)]
pub(super) struct ManualPictures(HashMap<String, Arc<OnceLock<TextureHandle>>>);

impl ManualPictures {
    pub fn show(&mut self, ui: &mut Ui, file: &str, caption: &str) {
        let Some(bytes) = manual::picture(file) else { return };
        let reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
        let Ok((width, height)) = reader.into_dimensions() else { return };
        let size = vec2(width as f32, height as f32);
        let size = size * (ui.available_width() / size.x).min(1.0);
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        response
            .widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Picture: {caption}")));
        if ui.is_rect_visible(rect) {
            let texture = self.0.entry(file.into()).or_insert_with(|| decoding(ui.ctx(), bytes));
            if let Some(texture) = texture.get() {
                let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                ui.painter().image(texture.id(), rect, whole, Color32::WHITE);
            }
            ui.painter().rect_stroke(rect, 0, Tokens::of(ui).line(), StrokeKind::Inside);
        }
        widgets::note(ui, caption);
    }
}

fn decoding(ctx: &Context, bytes: &'static [u8]) -> Arc<OnceLock<TextureHandle>> {
    let texture = Arc::new(OnceLock::new());
    let (result, ctx) = (texture.clone(), ctx.clone());
    std::thread::spawn(move || {
        let Ok(image) = image::load_from_memory(bytes).map(|it| it.into_rgba8()) else { return };
        let size = [image.width() as usize, image.height() as usize];
        let image = ColorImage::from_rgba_unmultiplied(size, &image);
        result.get_or_init(|| ctx.load_texture("manual", image, TextureOptions::LINEAR));
        ctx.request_repaint();
    });
    texture
}
