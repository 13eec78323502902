//! How a library fits its demonstrations, as lines for a terminal.

use super::{Finding, Report};
use crate::{game::Error, library::Library};

/// None of them is an error.
pub fn fit_report(library: &Library) -> Vec<Finding> {
    let (findings, mut report) = (library.findings(), Report::default());
    for text in findings
        .fit
        .map(|fit| fit.to_string())
        .into_iter()
        .chain(findings.edit_notice().map(String::from))
    {
        report.note(text);
    }
    for finding in &findings.items {
        let text = finding.to_string();
        if finding.kind.is_warning() { report.warn(Error::new(text)) } else { report.note(text) }
    }
    if let Some(more) = findings.more_notice() {
        report.note(more);
    }
    report.0
}
