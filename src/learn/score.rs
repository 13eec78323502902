//! The one score: the bits that it takes to write a behavior down, plus those for the decisions that it gets wrong.

/// The share of a decision that is got right by the right action on another target. It is halved where the description
/// does not even let that target in.
pub(super) const PART_CREDIT: f64 = 0.4;
/// No demonstrator is taken to be surer than this.
const LEAST_NOISE: f64 = 1.0 / 64.0;
/// With this many decisions, a chance pattern starts to cover more of them than a test costs.
const FEW_DECISIONS: f64 = 40.0;

/// What one wrong decision costs, where this many of all are wrong. The noisier the demonstrator, the less each says.
pub(super) fn mistake_bits(wrong: f64, all: f64) -> f64 {
    let noise = (wrong + 0.25) / (all + 8.0);
    1.0 - noise.clamp(LEAST_NOISE, 0.5).log2()
}

/// How many times a rule's length counts where it is fitted to this many decisions. What chance can explain grows
/// as the root of their number, so more demonstrations of one policy do not lengthen its script.
pub(super) fn length_factor(decisions: f64) -> f64 {
    (1.0 + decisions / FEW_DECISIONS).sqrt()
}

/// How much of a gain that does not carry over to left-out traces is taken back. It is not all, since the test that
/// is kept has seen more than those that were tried.
pub(super) fn doubt(optimism: f64) -> f64 {
    0.75 * optimism
}

/// What must be added to each of these costs to make them the lengths of one code. The more cheap questions a game
/// offers, the likelier one is to fit by chance.
pub(super) fn normaliser(costs: impl IntoIterator<Item = f64>) -> f64 {
    costs.into_iter().map(|cost| (-cost).exp2()).sum::<f64>().log2().max(0.0)
}

/// The bits that say which of some choices were exceptions, with the rate of exceptions estimated from them.
pub(super) fn exception_bits(regular: f64, exceptions: f64) -> f64 {
    let rate = ((exceptions + 0.05) / (regular + exceptions + 2.0)).min(0.8);
    let naming_the_rate = if exceptions > 0.0 { 2.0 } else { 0.0 };
    naming_the_rate - regular * (1.0 - rate).log2() - exceptions * rate.log2()
}
