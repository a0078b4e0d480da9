//! Properties that hold across the rules of every language.
