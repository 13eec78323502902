//! Thumbnails and screenshots as textures. They are made on a thread of their own, only when they
//! come into view, and kept while they are used.

use std::{
    cell::RefCell,
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{
        Arc, Weak,
        mpsc::{Receiver, Sender, channel},
    },
};

use egui::{
    Color32, ColorImage, Context, Pos2, Rect, TextureHandle, TextureOptions, Ui, Vec2, pos2,
};
use image::imageops;

use super::{MomentPicture, Projection, raster::Rasterizer};
use crate::{
    game::Error,
    ide::theme::{RADIUS, Tokens},
};

/// The pixels to keep, which is about 100 MB.
const MOST_PIXELS: usize = 25_000_000;

/// Wider than any thumbnail.
const LARGE: f32 = 256.0;

struct RenderRequest {
    key: u64,
    moment: MomentPicture,
    size: [u32; 2],
    tokens: &'static Tokens,
    /// Gone once the picture has left the view, as most do during playback or a zoom.
    wanted: Weak<()>,
}

#[derive(Default)]
struct CachedImage {
    /// `None` until it is made.
    texture: Option<TextureHandle>,
    /// Why the game's screenshot is not what is shown.
    screenshot_error: Option<Error>,
    last_shown: u64,
    /// Its request holds a weak reference to this, and is skipped once this is dropped.
    _wanted: Arc<()>,
}

pub struct ThumbnailCache {
    ctx: Context,
    images: RefCell<HashMap<u64, CachedImage>>,
    /// The pictures that are requested and not yet made.
    awaited: RefCell<Vec<u64>>,
    pixels: usize,
    /// The last large picture that was made. It stands in for the next, so that playback does not
    /// flicker.
    stand_in: Option<TextureHandle>,
    requests: Sender<RenderRequest>,
    finished: Receiver<(u64, Option<TextureHandle>, Option<Error>)>,
}

impl ThumbnailCache {
    pub fn new(ctx: Context) -> Self {
        let ((requests, inbox), (outbox, finished)) = (channel::<RenderRequest>(), channel());
        let own = ctx.clone();
        std::thread::spawn(move || {
            let (mut rasterizer, mut waiting) = (Rasterizer::new(), Vec::new());
            // Newest first: after a fast scroll, those are the ones in view.
            while let Some(request) = waiting.pop().or_else(|| inbox.recv().ok()) {
                if request.wanted.strong_count() == 0 {
                    continue;
                }
                let (image, screenshot_error) = request.make(&mut rasterizer);
                let texture =
                    image.map(|image| ctx.load_texture("moment", image, TextureOptions::LINEAR));
                if outbox.send((request.key, texture, screenshot_error)).is_err() {
                    break;
                }
                ctx.request_repaint();
                waiting.extend(inbox.try_iter());
            }
        });
        let (images, awaited, stand_in) = Default::default();
        Self { ctx: own, images, awaited, pixels: 0, stand_in, requests, finished }
    }

    /// Takes in what has been made, and drops what has been out of view longest.
    pub fn poll(&mut self) {
        let (images, now) = (self.images.get_mut(), self.ctx.cumulative_pass_nr());
        let area = |cached: &CachedImage| {
            cached.texture.as_ref().map_or(0, |texture| texture.size().iter().product())
        };
        for (key, texture, screenshot_error) in self.finished.try_iter() {
            if let Some(large) = texture.as_ref().filter(|texture| texture.size()[0] as f32 > LARGE)
            {
                self.stand_in = Some(large.clone());
            }
            let cached = images.entry(key).or_default();
            self.pixels -= area(cached);
            (cached.texture, cached.screenshot_error) = (texture, screenshot_error);
            self.pixels += area(cached);
        }
        self.awaited.get_mut().retain(|key| {
            let Some(cached) =
                images.get(key).filter(|it| it.texture.is_none() && it.screenshot_error.is_none())
            else {
                return false;
            };
            let in_view = cached.last_shown + 2 >= now;
            if !in_view {
                images.remove(key);
            }
            in_view
        });
        if self.pixels > MOST_PIXELS {
            let mut by_age: Vec<_> =
                images.iter().map(|(key, cached)| (cached.last_shown, *key)).collect();
            by_age.sort_unstable();
            for (_, key) in by_age {
                if self.pixels > MOST_PIXELS / 4 * 3 {
                    self.pixels -= images.remove(&key).as_ref().map_or(0, area);
                }
            }
        }
    }

    /// Whether everything that is in view has been made.
    pub fn is_complete(&self) -> bool {
        self.awaited.borrow().is_empty()
    }

    /// Paints a moment's screenshot, or else a close-up drawing, and says why if a screenshot could
    /// not be shown. `identity` must differ wherever the picture does.
    pub fn paint(
        &self,
        ui: &Ui,
        rect: Rect,
        identity: impl Hash,
        moment: impl FnOnce() -> MomentPicture,
    ) -> Option<Error> {
        let (tokens, pixels) = (Tokens::of(ui), rect.size() * ui.pixels_per_point());
        // Large pictures come in a few sizes, so that resizing a panel does not make one for every
        // frame.
        let size = [pixels.x, pixels.y].map(|side| {
            if side > 512.0 { (side as u32).next_multiple_of(256) } else { side as u32 }.max(1)
        });
        let mut hasher = DefaultHasher::new();
        (identity, size, tokens.dark).hash(&mut hasher);
        let (key, mut images) = (hasher.finish(), self.images.borrow_mut());
        let cached = images.entry(key).or_insert_with(|| {
            let wanted = Arc::new(());
            let sent = self.requests.send(RenderRequest {
                key,
                moment: moment(),
                size,
                tokens,
                wanted: Arc::downgrade(&wanted),
            });
            self.awaited.borrow_mut().push(key);
            CachedImage {
                screenshot_error: sent.err().map(|_| Error::new("pictures can no longer be drawn")),
                _wanted: wanted,
                ..CachedImage::default()
            }
        });
        cached.last_shown = ui.ctx().cumulative_pass_nr();
        ui.painter().rect_filled(rect, RADIUS, tokens.canvas);
        if let Some(texture) =
            cached.texture.as_ref().or(self.stand_in.as_ref().filter(|_| pixels.x > LARGE))
        {
            let whole = Rect::from_min_size(Pos2::ZERO, texture.size_vec2());
            let shape = egui::epaint::RectShape::filled(
                Projection::fitting(whole, rect).rect(whole),
                RADIUS,
                Color32::WHITE,
            );
            ui.painter().add(
                shape.with_texture(texture.id(), Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0))),
            );
        }
        cached.screenshot_error.clone()
    }
}

impl RenderRequest {
    fn make(&self, rasterizer: &mut Rasterizer) -> (Option<ColorImage>, Option<Error>) {
        let (image, screenshot_error) =
            match self.moment.screenshot.as_ref().map(|screenshot| screenshot.load()).transpose() {
                Ok(Some(whole)) => {
                    let size = Vec2::new(whole.width() as f32, whole.height() as f32);
                    let room = Vec2::new(self.size[0] as f32, self.size[1] as f32);
                    let size = (size * (room / size).min_elem().min(1.0)).max(Vec2::splat(1.0));
                    (Some(imageops::thumbnail(&whole, size.x as u32, size.y as u32)), None)
                }
                other => (self.moment.close_up(rasterizer, self.size, self.tokens), other.err()),
            };
        let image = image.or_else(|| Some(image::RgbaImage::new(1, 1)));
        let size = |image: &image::RgbaImage| [image.width() as usize, image.height() as usize];
        (
            image.map(|image| ColorImage::from_rgba_unmultiplied(size(&image), &image)),
            screenshot_error,
        )
    }
}
