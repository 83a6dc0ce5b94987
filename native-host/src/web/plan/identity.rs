//! Checks an OpenID token that is signed with RS256.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, RsaPublicKeyComponents};
use serde_json::Value;

/// Its claims, if one of the issuer's `keys` has signed it.
pub fn verified(token: &str, keys: &Value) -> Option<Value> {
    let decoded = |text: &str| BASE64_URL_SAFE_NO_PAD.decode(text).ok();
    let (signed, signature) = token.rsplit_once('.')?;
    let has_signed = |key: &Value| {
        let key = RsaPublicKeyComponents { n: decoded(key["n"].as_str()?)?, e: decoded(key["e"].as_str()?)? };
        key.verify(&RSA_PKCS1_2048_8192_SHA256, signed.as_bytes(), &decoded(signature)?).ok()
    };
    keys["keys"].as_array()?.iter().find_map(has_signed)?;
    serde_json::from_slice(&decoded(signed.split_once('.')?.1)?).ok()
}

pub fn is_meant(claims: &Value, issuer: &str, client: &str, nonce: &str, now: u64) -> bool {
    let is_for_client =
        claims["aud"] == client || claims["aud"].as_array().is_some_and(|all| all.contains(&client.into()));
    is_for_client && claims["iss"] == issuer && claims["nonce"] == nonce && claims["exp"].as_u64() > Some(now)
}
