//! Rating models: predict a result, learn from it, fit a model to a history.
