//! What is asked of a change, and how much each answer weighs.

use std::collections::HashMap;

use super::change::{Change, Effect, Rollout, Site};
use super::rule::{Rule, RuleSet, Severity};
use super::waiver::Waivers;
use crate::registry::Level;

#[derive(Clone, Debug)]
pub struct Criteria {
    pub mode: Level,
    pub rules: Vec<RuleSet>,
    /// The registry's lenient policy for JSON Schema.
    pub lenient: bool,
    pub severities: Severities,
    /// Records will be held against the findings, which takes the schemas, and witnesses of warnings.
    pub is_sampled: bool,
}

/// The rules that weigh more or less than they do by default.
#[derive(Clone, Debug, Default)]
pub struct Severities(HashMap<Rule, Severity>);

#[derive(Debug, thiserror::Error)]
pub enum SeverityError {
    #[error("{0} is both allowed and denied; keep one of the two")]
    Contradiction(Rule),
    #[error("{0} only names a harmless change, and so can be neither allowed nor denied")]
    Harmless(Rule),
}

impl Severities {
    /// Makes rules warnings and others breaking, whatever was set before.
    pub fn set(&mut self, allow: &[Rule], deny: &[Rule]) -> Result<(), SeverityError> {
        if let Some(&rule) = allow.iter().find(|rule| deny.contains(rule)) {
            return Err(SeverityError::Contradiction(rule));
        }
        if let Some(&rule) = allow.iter().chain(deny).find(|it| it.severity() == Severity::Safe) {
            return Err(SeverityError::Harmless(rule));
        }
        self.0.extend(allow.iter().map(|&rule| (rule, Severity::Warning)));
        self.0.extend(deny.iter().map(|&rule| (rule, Severity::Breaking)));
        Ok(())
    }

    pub fn of(&self, rule: Rule) -> Severity {
        self.0.get(&rule).copied().unwrap_or(rule.severity())
    }
}

impl Criteria {
    pub fn asks_about(&self, effect: &Effect) -> bool {
        effect.rule.is_in(&self.rules) && self.mode.checks(effect.direction)
    }

    /// Keeps the effects that were asked about, each with its severity and its waiver.
    pub fn weigh(&self, site: Site, mut effects: Vec<Effect>, waivers: &mut Waivers) -> Change {
        let is_refusal = |effect: &Effect| effect.rule == Rule::RegistryRefusal;
        // The registry's verdict says nothing of deployment.
        let practical =
            if self.rules.contains(&RuleSet::Json) { &self.rules } else { &[RuleSet::Data][..] };
        let rollout =
            Rollout::after(effects.iter().filter(|it| it.rule.is_in(practical) && !is_refusal(it)));
        effects.retain(|effect| self.asks_about(effect));
        for effect in &mut effects {
            effect.severity = self.severities.of(effect.rule);
            effect.waiver = waivers.reason(effect, &site);
        }
        // One change is one finding: where it fails anyway, the registry's refusal adds nothing.
        let fails = |it: &&Effect| it.severity == Severity::Breaking && it.waiver.is_none();
        let failing = effects.iter().filter(fails).filter(|it| !is_refusal(it));
        let failing: Vec<_> = failing.map(|effect| effect.direction).collect();
        effects.retain(|effect| !(is_refusal(effect) && failing.contains(&effect.direction)));
        effects.sort_by_key(|effect| (effect.severity, effect.direction));
        Change { site, effects, rollout, found_in: None }
    }
}
