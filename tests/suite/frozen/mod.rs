//! Programs written against a release.
