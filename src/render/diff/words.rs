//! The sentences that several reports share. They are plain text, not yet escaped.

use indicatif::HumanCount;

use super::command;
use crate::compat::{
    Comparison, Finding, Hits, RegistryVerdict, Report, Rollout, RuleSet, Severity, Uncounted,
    Waiver,
};
use crate::format::{Diagnostic, Location};
use crate::registry::Level;
use crate::schemas::path_in_repository;
use crate::wire::count;

/// How many of the registry's reasons a sentence lists.
const LISTED_REFUSALS: usize = 5;

/// The severity, or that it is waived.
pub fn standing(report: &Report, finding: &Finding) -> &'static str {
    match finding.severity() {
        _ if finding.waiver().is_some() => "waived",
        Severity::Safe => unopposed(report, finding.comparison),
        severity => severity.name(),
    }
}

/// A change that no rule objects to is called safe only if the data was asked about.
pub fn unopposed(report: &Report, comparison: &Comparison) -> &'static str {
    let is_checked = !comparison.mode.directions().is_empty();
    if is_checked && report.criteria.rules.contains(&RuleSet::Data) { "safe" } else { "allowed" }
}

/// `old → new`, or the only one.
pub fn span(old: Option<impl ToString>, new: Option<impl ToString>) -> String {
    let sides = [old.map(|it| it.to_string()), new.map(|it| it.to_string())];
    sides.into_iter().flatten().collect::<Vec<_>>().join(" → ")
}

pub fn title(comparison: &Comparison) -> String {
    span(comparison.old.as_ref(), comparison.new.as_ref())
}

pub fn places(finding: &Finding) -> String {
    span(finding.change.site.old.as_ref(), finding.change.site.new.as_ref())
}

/// The file as a repository knows it, and a line that exists.
pub fn in_repository(place: &Location) -> (String, u32) {
    (path_in_repository(&place.file), place.line.max(1))
}

pub const fn rollout(rollout: Rollout) -> Option<&'static str> {
    match rollout {
        Rollout::AnyOrder => None,
        Rollout::ReadersFirst => Some("deploy readers first"),
        Rollout::WritersFirst => {
            Some("deploy writers first, and readers once they need no old data")
        }
        Rollout::NoOrder => Some("no order of deployment is safe"),
    }
}

/// What there is to say of a finding beyond its change and its place, each under a label.
pub fn details(report: &Report, finding: &Finding) -> Vec<(&'static str, String)> {
    let Some(effect) = finding.effect else { return Vec::new() };
    let is_open = effect.waiver.is_none();
    let details = [
        ("effect", Some(effect.consequence.clone())),
        ("witness", effect.witness.as_ref().map(|witness| witness.outcome.clone())),
        ("hits", effect.hits.as_deref().map(hits)),
        ("repeat", command::reproducing(report, finding).filter(|_| is_open)),
        ("fix", is_open.then(|| effect.fix.clone())),
        ("waived", effect.waiver.clone()),
    ];
    details.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

/// `3 of 1,204,551 records, first at orders/2@7879`
fn hits(hits: &Result<Hits, Uncounted>) -> String {
    let Hits { count: hit, first, unchecked, records, .. } = match hits {
        Ok(hits) => hits,
        Err(why) => return format!("not counted, as {why}"),
    };
    let least = if *unchecked > 0 { "at least " } else { "" };
    let first = first.as_ref().map(|it| format!(", first at {}", it.text)).unwrap_or_default();
    format!(
        "{least}{} of {} record{}{first}",
        HumanCount(*hit),
        HumanCount(*records),
        if *records == 1 { "" } else { "s" }
    )
}

/// A whole finding in a few lines, for a report that has one text for each.
pub fn paragraph(report: &Report, finding: &Finding) -> Vec<String> {
    let site = &finding.change.site;
    let mut lines =
        vec![format!("{}: {}", site.path, site.summary), format!("at: {}", places(finding))];
    lines.extend(details(report, finding).iter().map(|(label, text)| format!("{label}: {text}")));
    lines.extend(rollout(finding.change.rollout).map(|advice| format!("order: {advice}")));
    lines
}

pub fn registry(comparison: &Comparison) -> Option<String> {
    Some(match &comparison.registry {
        RegistryVerdict::NotAsked => return None,
        RegistryVerdict::NoRules => {
            format!("Confluent's registry has no rules for {}.", comparison.language)
        }
        RegistryVerdict::Accepts => "Confluent's registry would accept it.".to_owned(),
        RegistryVerdict::Refuses(reasons) => {
            let listed = reasons.iter().take(LISTED_REFUSALS);
            let mut listed: Vec<_> =
                listed.map(|(code, path)| format!("{code} at {path}")).collect();
            if reasons.len() > LISTED_REFUSALS {
                listed.push(format!("and {} more", reasons.len() - LISTED_REFUSALS));
            }
            format!("Confluent's registry would refuse it: {}.", listed.join(", "))
        }
    })
}

/// Whether a comparison has anything to tell.
pub fn is_eventful(comparison: &Comparison) -> bool {
    let is_refused = matches!(comparison.registry, RegistryVerdict::Refuses(_));
    !comparison.changes.is_empty() || (is_refused && comparison.is_edited)
}

/// Why a file has no verdict, on one line.
pub fn unreadable(problem: &Diagnostic) -> String {
    format!("Not checked: {}: {}.", problem.location, problem.message)
}

pub fn stale(waiver: &Waiver) -> String {
    format!("The waiver of {} at {} is stale: it matches no finding.", waiver.rule, waiver.path)
}

/// The notes and the stale waivers.
pub fn remarks(report: &Report) -> impl Iterator<Item = String> {
    report.notes.iter().cloned().chain(report.stale.iter().map(stale))
}

/// `Incompatible`, and `(backward; data): 1 breaking, 2 safe.`
pub fn verdict(report: &Report) -> (&'static str, String) {
    let tally =
        |name| report.findings().filter(|finding| standing(report, finding) == name).count();
    let names = [Severity::Breaking.name(), Severity::Warning.name(), "waived", "safe", "allowed"];
    let parts = names.into_iter().filter_map(|name| match tally(name) {
        0 => None,
        n if name == Severity::Warning.name() => Some(count(n, name).to_string()),
        n => Some(format!("{n} {name}")),
    });
    let unread = Some(report.unreadable.len()).filter(|&n| n > 0);
    let parts: Vec<_> = parts.chain(unread.map(|n| format!("{n} unreadable"))).collect();
    let found =
        if parts.is_empty() { "nothing changes for readers".to_owned() } else { parts.join(", ") };
    let scope = match report.comparisons.len() {
        0 | 1 => String::new(),
        n => format!(" in {n} comparisons"),
    };
    let mut asked: Vec<_> = report.criteria.rules.iter().map(|set| set.name()).collect();
    asked.extend(report.strict.then_some("strict"));
    let word = match report.is_compatible() {
        true => "Compatible",
        false if report.has_breaks() => "Incompatible",
        false => "Incomplete",
    };
    let mode = report.mode().map_or("each subject's level".to_owned(), Level::as_mode);
    (word, format!("({mode}; {}): {found}{scope}.", asked.join(", ")))
}
