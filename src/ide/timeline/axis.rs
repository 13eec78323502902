//! From the game's time to the screen, and the part of it to which the author has zoomed.

use std::ops::Range;

use egui::{PointerButton, Rangef, Rect, Ui};

#[derive(Clone)]
pub struct Axis {
    pub time: Range<f64>,
    pub x: Rangef,
}

impl Axis {
    pub fn new(time: Range<f64>, x: Rangef) -> Self {
        Self { time: time.start..if time.is_empty() { time.start + 1.0 } else { time.end }, x }
    }

    pub fn length(&self) -> f64 {
        self.time.end - self.time.start
    }

    pub fn x(&self, time: f64) -> f32 {
        self.x.min
            + self.x.span() * ((time - self.time.start) / self.length()).clamp(-1.0, 2.0) as f32
    }

    pub fn time(&self, x: f32) -> f64 {
        self.time.start + self.duration(x - self.x.min)
    }

    /// The time that a width stands for.
    pub fn duration(&self, width: f32) -> f64 {
        self.length() * f64::from(width / self.x.span().max(1.0))
    }

    /// A stretch of time as a bar, wide enough to see.
    pub fn bar(&self, time: &Range<f64>, y: Rangef) -> Rect {
        let left = self.x(time.start);
        Rect::from_x_y_ranges(left..=(self.x(time.end) - 1.0).max(left + 3.0), y)
    }

    /// The part of that bar that is in view.
    pub fn clipped(&self, time: &Range<f64>, y: Rangef) -> Rect {
        self.bar(time, y).intersect(Rect::from_x_y_ranges(self.x.min..=self.x.max + 3.0, y))
    }

    /// Round times, far enough apart to be labelled.
    pub fn ticks(&self) -> impl Iterator<Item = f64> {
        let least = self.duration(70.0).min(self.length());
        let power = 10_f64.powf(least.log10().floor());
        let pitch =
            [1.0, 2.0, 5.0].into_iter().map(|times| times * power).find(|pitch| *pitch >= least);
        let pitch = pitch.unwrap_or(10.0 * power);
        let first = (self.time.start / pitch).ceil();
        (0..200)
            .map(move |number| (first + f64::from(number)) * pitch + 0.0)
            .take_while(|time| *time <= self.time.end)
    }
}

/// The part of the time that is in view; `None` is all of it.
#[derive(Default)]
pub struct Zoom {
    part: Option<Range<f64>>,
    /// By how much a key or a button has asked to zoom in, about the playhead.
    asked: Option<f64>,
}

impl Zoom {
    /// However long the trace, it can be zoomed to about a hundred-thousandth of itself.
    const DEEPEST: f64 = 131_072.0;

    pub fn ask(&mut self, factor: f64) {
        self.asked = Some(self.asked.unwrap_or(1.0) * factor);
    }

    pub fn is_whole(&self) -> bool {
        self.part.is_none()
    }

    pub fn axis(&self, whole: &Axis) -> Axis {
        let Some(part) = &self.part else { return whole.clone() };
        let length = (part.end - part.start).min(whole.length());
        let start = part.start.min(whole.time.end - length).max(whole.time.start);
        Axis::new(start..start + length, whole.x)
    }

    /// Shows so much time, with `held` this share of the way across.
    pub fn show(&mut self, whole: &Axis, length: f64, held: f64, share: f64) {
        let length = length.max(whole.length() / Self::DEEPEST);
        self.part = (length < whole.length())
            .then_some(held - length * share..held + length * (1.0 - share));
    }

    /// Scrolls to a time if it is out of view.
    pub fn reveal(&mut self, whole: &Axis, time: f64) {
        let axis = self.axis(whole);
        if !(axis.time.start..=axis.time.end).contains(&time) {
            self.show(whole, axis.length(), time, 0.1);
        }
    }

    /// Ctrl and the wheel zoom, and above `lanes_top` the wheel alone. Shift and the wheel, or the
    /// middle button, pan.
    pub fn follow(&mut self, ui: &Ui, whole: &Axis, area: Rect, lanes_top: f32, now: f64) -> Axis {
        let axis = self.axis(whole);
        let share = |time: f64| ((time - axis.time.start) / axis.length()).clamp(0.0, 1.0);
        if let Some(factor) = self.asked.take() {
            self.show(
                whole,
                axis.length() / factor,
                now,
                if axis.time.contains(&now) { share(now) } else { 0.5 },
            );
        } else if let Some(pointer) =
            ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area))
        {
            let (factor, slide) = ui.input(|input| {
                let wheel = if pointer.y < lanes_top {
                    (input.smooth_scroll_delta.y / 200.0).exp()
                } else {
                    1.0
                };
                let dragged = if input.pointer.button_down(PointerButton::Middle) {
                    input.pointer.delta().x
                } else {
                    0.0
                };
                (f64::from(input.zoom_delta() * wheel), input.smooth_scroll_delta.x + dragged)
            });
            if factor != 1.0 || slide != 0.0 {
                self.show(
                    whole,
                    axis.length() / factor,
                    axis.time(pointer.x - slide),
                    share(axis.time(pointer.x)),
                );
            }
        }
        self.axis(whole)
    }
}
