//! Subject names, which may be qualified by a context: `:.billing:orders-value`.

use crate::prefix::SchemaId;

pub const DEFAULT_CONTEXT: &str = ".";

/// The context, with its leading dot, and the name within it.
pub fn split(subject: &str) -> (&str, &str) {
    let qualified = subject.strip_prefix(':').filter(|rest| rest.starts_with('.'));
    qualified.and_then(|rest| rest.split_once(':')).unwrap_or((DEFAULT_CONTEXT, subject))
}

pub fn context_of(subject: &str) -> &str {
    split(subject).0
}

/// The name that lists show, in which the default context goes without saying.
pub fn join(context: &str, name: &str) -> String {
    if context == DEFAULT_CONTEXT { name.to_owned() } else { format!(":{context}:{name}") }
}

/// The listed name of `subject` as it is understood within `context`.
pub fn resolve(context: &str, subject: &str) -> String {
    match split(subject) {
        (_, name) if name == subject => join(context, name),
        (own, name) => join(own, name),
    }
}

/// The inverse of [`resolve`]: how to write the listed name `subject` within `context`.
pub fn relative(context: &str, subject: &str) -> String {
    match split(subject) {
        (own, name) if own == context => name.to_owned(),
        (own, name) => format!(":{own}:{name}"),
    }
}

/// Where `id` means one schema: in a context, in one Pulsar topic, or everywhere.
pub fn scope_of(id: SchemaId, subject: &str) -> &str {
    match id {
        SchemaId::Version(_) => subject,
        SchemaId::Number(_) | SchemaId::GlobalId(_) | SchemaId::ContentId(_) => context_of(subject),
        _ => "",
    }
}

/// A context as users type it: `billing`, `.billing` or `:.billing:`.
pub fn parse_context(text: &str) -> Result<String, String> {
    let name = text.trim_matches(':');
    if name.contains(':') {
        return Err("a context's name cannot hold a colon".to_owned());
    }
    Ok(format!(".{}", name.strip_prefix('.').unwrap_or(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_in_the_surrounding_context_unless_it_has_its_own() {
        assert_eq!(resolve(".a", "x"), ":.a:x");
        assert_eq!(resolve(".a", ":.b:x:y"), ":.b:x:y");
        assert_eq!(resolve(".a", ":.:x"), "x");
        assert_eq!(resolve(".", ":x:y"), ":x:y");
    }
}
