//! A list of subjects that says what it may lack.

#[derive(Default)]
pub struct Listing {
    pub names: Vec<String>,
    pub gaps: Vec<Gap>,
}

/// Something that a registry has, or may have, and that cannot be read at this address.
pub struct Gap {
    /// The name that it would be listed by, if even that much is known.
    pub subject: Option<String>,
    pub why: String,
}

impl Listing {
    pub const fn whole(names: Vec<String>) -> Self {
        Self { names, gaps: Vec::new() }
    }
}

impl Gap {
    pub const fn unnamed(why: String) -> Self {
        Self { subject: None, why }
    }
}
