//! The minimum description length score: the bits to write a behavior down, plus those for the
//! decisions that it gets wrong.

/// The credit for the right action on the wrong target. It is halved if the description's filter
/// excludes the demonstrated target.
pub(super) const PART_CREDIT: f64 = 0.4;
/// The least error rate that is assumed of a demonstrator.
const MIN_NOISE: f64 = 1.0 / 64.0;
/// With this many decisions, a chance pattern starts to cover more of them than a test costs.
const FEW_DECISIONS: f64 = 40.0;

/// The bits that one wrong decision costs, if `wrong` out of `all` are wrong. The noisier the
/// demonstrator, the less each costs.
pub(super) fn mistake_bits(wrong: f64, all: f64) -> f64 {
    let noise = (wrong + 0.25) / (all + 8.0);
    1.0 - noise.clamp(MIN_NOISE, 0.5).log2()
}

/// The multiplier of a rule's length when it is fitted to this many decisions. What chance can
/// explain grows with the square root of their number, so this keeps more demonstrations of one
/// policy from lengthening its script.
pub(super) fn length_factor(decisions: f64) -> f64 {
    (1.0 + decisions / FEW_DECISIONS).sqrt()
}

/// The penalty for a gain that held-out traces do not confirm. It is less than the whole gain,
/// since the final test is fitted on more data than the cross-validated ones.
pub(super) fn overfit_cost(optimism: f64) -> f64 {
    0.75 * optimism
}

/// What must be added to each of these costs to make them valid code lengths (Kraft's inequality).
/// The more cheap features a game offers, the likelier one is to fit by chance.
pub(super) fn normaliser(costs: impl IntoIterator<Item = f64>) -> f64 {
    costs.into_iter().map(|cost| (-cost).exp2()).sum::<f64>().log2().max(0.0)
}

/// The bits that say which of some choices were exceptions, with the rate of exceptions estimated
/// from them.
pub(super) fn exception_bits(regular: f64, exceptions: f64) -> f64 {
    let rate = ((exceptions + 0.05) / (regular + exceptions + 2.0)).min(0.8);
    let naming_the_rate = if exceptions > 0.0 { 2.0 } else { 0.0 };
    naming_the_rate - regular * (1.0 - rate).log2() - exceptions * rate.log2()
}
