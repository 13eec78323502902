//! The three measures as SVG.

use crate::{
    drama::leverage::{BINS, Complexity, Variety, Version},
    export::escaped,
};

const INK: &str = "#1f2430";
const FAINT: &str = "#8a93a5";
const RULE: &str = "#e3e6ec";
const ACCENT: &str = "#3b5bdb";
const WIDTH: f64 = 860.0;

fn text([x, y]: [f64; 2], anchor: &str, words: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>\n", escaped(words))
}

fn line(points: &[[f64; 2]], colour: &str, width: f64) -> String {
    let points: Vec<String> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    format!(
        "<polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n",
        points.join(" ")
    )
}

fn document(title: &str, height: f64, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"{INK}\" role=\"img\">\n<title>{title}</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n\
         <text x=\"20\" y=\"30\" font-size=\"16\" font-weight=\"bold\">{title}</text>\n{body}</svg>\n"
    )
}

/// The trees run from green to red as they shrink.
fn stroke(index: usize, count: usize) -> (String, f64) {
    match index {
        0 => (FAINT.into(), 3.0),
        1 => (ACCENT.into(), 3.0),
        _ if index + 1 == count => ("#8a3fbf".into(), 2.0),
        _ => {
            let along = (index - 2) as f64 / count.saturating_sub(4).max(1) as f64;
            let [red, green, blue] = [(20.0, 225.0), (160.0, 90.0), (120.0, 30.0)]
                .map(|(a, b)| (a + (b - a) * along) as u8);
            (format!("#{red:02x}{green:02x}{blue:02x}"), 1.2)
        }
    }
}

/// Each policy's histogram, as a line through the tops of its bins.
pub(super) fn quality(found: &Complexity) -> String {
    let policies: Vec<_> = found.policies().collect();
    let is_used = |bin: &usize| policies.iter().any(|(_, summary)| summary.histogram[*bin] > 0.0);
    let first = (0..BINS).find(is_used).unwrap_or(0) / 5 * 5;
    let end = ((0..BINS).rfind(is_used).unwrap_or(0) + 1).next_multiple_of(5);
    let tallest =
        policies.iter().flat_map(|(_, summary)| &summary.histogram).copied().fold(0.01, f64::max);
    let steps = (tallest * 20.0).ceil();
    let at = |bin: f64, share: f64| {
        [70.0 + 560.0 * (bin - first as f64) / (end - first) as f64, 390.0 - 6400.0 * share / steps]
    };
    let mut body = text([350.0, 432.0], "middle", "quality")
        + &text([20.0, 56.0], "start", "share of stories");
    for share in (0..=steps as usize).map(|step| step as f64 / 20.0) {
        let [left, right] = [first, end].map(|bin| at(bin as f64, share));
        body += &(line(&[left, right], RULE, 1.0)
            + &text([62.0, left[1] + 4.0], "end", &format!("{:.0}%", 100.0 * share)));
    }
    for bin in (first..=end).step_by(5) {
        body += &text(
            [at(bin as f64, 0.0)[0], 410.0],
            "middle",
            &format!("{:.1}", bin as f64 / BINS as f64),
        );
    }
    for (index, (name, summary)) in policies.iter().enumerate().rev() {
        let ((colour, width), y) = (stroke(index, policies.len()), 76.0 + 22.0 * index as f64);
        let tops: Vec<[f64; 2]> =
            (first..end).map(|bin| at(bin as f64 + 0.5, summary.histogram[bin])).collect();
        body += &(line(&tops, &colour, width) + &line(&[[650.0, y], [672.0, y]], &colour, width));
        let nodes =
            index.checked_sub(2).map(|tree| format!(" ({} nodes)", found.trees[tree].nodes));
        body += &text([680.0, y + 4.0], "start", &format!("{name}{}", nodes.unwrap_or_default()));
    }
    document(
        "Story quality under each policy",
        (90.0 + 22.0 * policies.len() as f64).max(450.0),
        &body,
    )
}

struct Bar {
    name: String,
    value: usize,
    note: String,
}

fn bars(title: &str, bars: &[Bar]) -> String {
    let longest = bars.iter().map(|bar| bar.value).max().unwrap_or(0).max(1);
    let bar = |(index, bar): (usize, &Bar)| {
        let (y, length) = (54.0 + 28.0 * index as f64, 320.0 * bar.value as f64 / longest as f64);
        format!(
            "{}<rect x=\"230\" y=\"{y}\" width=\"{length:.1}\" height=\"20\" fill=\"{ACCENT}\"/>\n{}",
            text([220.0, y + 15.0], "end", &bar.name),
            text([238.0 + length, y + 15.0], "start", &format!("{} ({})", bar.value, bar.note)),
        )
    };
    document(
        title,
        70.0 + 28.0 * bars.len() as f64,
        &bars.iter().enumerate().map(bar).collect::<String>(),
    )
}

pub(super) fn variety(policies: &[Variety]) -> String {
    let bar = |Variety { policy, summary, .. }: &Variety| Bar {
        name: policy.clone(),
        value: summary.distinct,
        note: format!("quality {:.3}, branching {:.2}", summary.quality, summary.branching),
    };
    let runs = policies.first().map_or(0, |first| first.summary.stories);
    bars(&format!("Distinct stories in {runs} runs"), &policies.iter().map(bar).collect::<Vec<_>>())
}

pub(super) fn change(versions: &[Version]) -> String {
    let bar = |version: &Version| Bar {
        name: version.name.clone(),
        value: version.nodes,
        note: format!("{} plot points, {:.0}% of the gain", version.points, 100.0 * version.kept),
    };
    bars(
        "Nodes of the smallest tree that comes close",
        &versions.iter().map(bar).collect::<Vec<_>>(),
    )
}
