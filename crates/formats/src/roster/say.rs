//! Messages in two languages.

/// Formats the English or the Korean wording.
macro_rules! say {
    ($language:expr, $english:literal, $korean:literal $(,)?) => {
        match $language {
            evenmatch_terms::Language::Korean => std::fmt::format(format_args!($korean)),
            _ => std::fmt::format(format_args!($english)),
        }
    };
}
pub(super) use say;
