//! Finding the credentials in a URL, even one that is not valid, so that they are never printed.

/// What stands between `://` and the `@` before the host.
pub fn user_info(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once("://")?;
    let (before, _) = rest.rsplit_once('@')?;
    let Some((authority, _)) = before.split_once('/') else {
        return Some(before).filter(|before| !before.is_empty());
    };
    // The `@` is in a path, as in `kafka://host:9092/orders/2@7879`, unless a password has a slash.
    let is_server = |server: &str| {
        let after_address = server.rsplit(']').next().unwrap_or(server);
        after_address.split_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_ok())
    };
    (authority.contains('@') || !authority.split(',').all(is_server)).then_some(before)
}

/// `text` without the credentials that `url` has.
pub fn hide_user_info(text: &str, url: &str) -> String {
    user_info(url).map_or(text.to_owned(), |secret| text.replace(&format!("{secret}@"), "***@"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_told_from_a_version_or_an_offset() {
        for (text, expected) in [
            ("http://ann:pw@host/subjects/a", Some("ann:pw")),
            ("git:main:https://token@host", Some("token")),
            ("http://ann:p/w@host", Some("ann:p/w")),
            ("http://ann:1#w@host", Some("ann:1#w")),
            ("kafka://a:1,[::1]:2/orders/2@7879", None),
            ("kafka:///orders/2@7879", None),
            ("orders-value@3", None),
        ] {
            assert_eq!(user_info(text), expected, "{text}");
        }
    }
}
