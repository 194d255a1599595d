//! Who does something as an admin, and why.

use evenmatch_terms::Fault;

/// The counter that numbers the entries of the audit log.
pub(crate) const AUDIT_COUNTER: &str = "audit log";

/// Who does something as an admin, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// The name of an API key, or of the command line.
    pub by: String,
    /// Why, in at most 1,000 characters.
    pub reason: Option<String>,
}

impl Signature {
    /// The most characters in a reason.
    pub const LONGEST_REASON: usize = 1000;

    /// Who acts, and why.
    pub fn new(by: impl Into<String>, reason: Option<String>) -> Self {
        Self { by: by.into(), reason }
    }

    /// Refuses a reason that cannot be kept.
    pub fn check(&self) -> Result<(), Fault> {
        let reason = self.reason.as_deref().unwrap_or_default();
        if reason.chars().count() > Self::LONGEST_REASON || reason.contains('\0') {
            return Err(Fault::at(
                "reason",
                format!("at most {} characters, and no NUL", Self::LONGEST_REASON),
            ));
        }
        Ok(())
    }
}
