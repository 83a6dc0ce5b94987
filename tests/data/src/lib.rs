//! Cargo rebuilds this crate when `GANNET_TEST_DATA` changes. It is only a dev-dependency, so the
//! tests are rebuilt with it, and the libraries are not.

use proc_macro::TokenStream;

/// Ignores the test below it unless `GANNET_TEST_DATA` is set.
#[proc_macro_attribute]
pub fn needs_test_data(_: TokenStream, test: TokenStream) -> TokenStream {
    let attribute = match option_env!("GANNET_TEST_DATA") {
        None | Some("") => r#"#[ignore = "needs GANNET_TEST_DATA"]"#,
        Some(_) => "",
    };
    attribute.parse::<TokenStream>().expect("the attribute is valid").into_iter().chain(test).collect()
}
