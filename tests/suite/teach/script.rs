//! Reading scripts back.
