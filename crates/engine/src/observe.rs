//! From events to the facts that the health report is folded from.
