//! Groups that players form by hand.
