//! What a decision costs the search and the compiled tree, and whether the tree allocates.

#[path = "learning/heap.rs"]
mod heap;

use std::{error::Error, hint::black_box, time::Instant};

use playact::internal::{
    drama::{
        Drama, Policy, Search, Sequential, Simulation,
        leverage::{Qualities, Summary, mean_quality, share_of_gain},
        tree::Compilation,
    },
    load::drama::BUILT_IN_DRAMAS,
    project::Threads,
};

const STORIES: u64 = 2500;
/// The search is timed on this many decisions.
const TIMED: usize = 500;

fn main() -> Result<(), Box<dyn Error>> {
    let workers = Threads::UNWATCHED;
    println!(
        "drama           percentile  distinct  nodes  gain kept  search us  tree ns  search/tree  bytes allocated"
    );
    for (name, text) in BUILT_IN_DRAMAS {
        let drama = Drama::from_json(text)?;
        let search = Search::new(&drama, Search::DEFAULT_BUDGET, &workers)?;
        let tree = Compilation::default().run(&drama, &search, &workers)?.tree;
        // Another seed than the one that the tree was learned and chosen with.
        let fresh = Simulation::new(&drama, STORIES, 1);
        let unmanaged = Qualities::of(&fresh.play(Policy::None, &workers)?);
        let (stories, examples) = fresh.examples(&search, &workers)?;
        let Summary { quality, percentile, distinct, .. } = Summary::of(&stories, &unmanaged);
        let kept = share_of_gain(
            mean_quality(&fresh.play(Policy::Tree(&tree), &workers)?),
            unmanaged.mean(),
            quality,
        );

        let start = Instant::now();
        for example in &examples[..TIMED] {
            black_box(search.decide(&drama, &example.course, &Sequential)?);
        }
        let searching = start.elapsed().as_secs_f64() / TIMED as f64;
        let start = Instant::now();
        let ((), bytes) = heap::peak_during(|| {
            for example in &examples {
                black_box(tree.decide(&drama, black_box(&example.course)));
            }
        });
        let deciding = start.elapsed().as_secs_f64() / examples.len() as f64;
        println!(
            "{name:14}  {percentile:10.1}  {distinct:8}  {:5}  {:8.1}%  {:9.0}  {:7.0}  {:11.0}  {bytes:15}",
            tree.size(),
            100.0 * kept,
            searching * 1e6,
            deciding * 1e9,
            searching / deciding,
        );
        if bytes > 0 {
            return Err("the compiled tree allocated".into());
        }
    }
    Ok(())
}
