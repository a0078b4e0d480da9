//! The requests that change a registry, and the question whether it would take a schema.

use serde::Deserialize;
use serde_json::{Value, json};

use super::dialect::Dialect;
use super::routes::{self, error_code, is_miss, scoped, send};
use crate::prefix::SchemaId;
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{Http, Request, segment};
use crate::registry::model::{Admission, Registered, Settings, Version};

/// Invalid, too large, and Karapace's for references in a type that has none there.
const UNFIT_SCHEMA: [u32; 3] = [42201, 42209, 44302];
const INVALID_MODE: u32 = 42204;
const ID_REFUSED: u32 = 42207;
const ALREADY_SOFT_DELETED: u32 = 40406;

pub fn admission(
    http: &Http,
    subject: &str,
    version: &Version,
    after: Option<i64>,
) -> Result<Admission> {
    let after = after.map_or("latest".to_owned(), |number| number.to_string());
    let path = format!("/compatibility/subjects/{}/versions/{after}", segment(subject));
    let reply = send(http, Request::post(path, &routes::submission(version)))?;
    if reply.status == 413 || error_code(&reply).is_some_and(|it| UNFIT_SCHEMA.contains(&it)) {
        return Ok(Admission::Invalid(reply.refusal().to_string()));
    }
    Ok(match reply.member("is_compatible").as_deref() {
        Some("true") => Admission::Taken,
        Some("false") => Admission::Incompatible,
        _ => Admission::Unknown,
    })
}

/// `is_known` asks whether the registry has the ID of `version`.
pub fn register(
    http: &Http,
    address: &str,
    subject: &str,
    version: &Version,
    keep_id: bool,
    is_known: impl FnOnce() -> Result<bool>,
) -> Result<Registered> {
    #[derive(Deserialize)]
    struct Answer {
        id: i64,
        version: Option<i64>,
    }
    let route = format!("/subjects/{}", segment(subject));
    let mut body = routes::submission(version);
    if keep_id {
        body["id"] = version.id.to_json();
        body["version"] = version.number.into();
    }
    let post = |path: &str, body: &Value| send(http, Request::post(path, body));
    let versions = format!("{route}/versions");
    let mut reply = post(&versions, &body)?;
    if keep_id && error_code(&reply) == Some(ID_REFUSED) {
        if !is_known()? {
            return Err(RegistryError::SecondId(reply.refusal().to_string()));
        }
        // Older Redpanda refuses an ID that it has, yet gives it to the same schema unasked.
        let mut unasked = routes::submission(version);
        unasked["version"] = version.number.into();
        reply = post(&versions, &unasked)?;
    }
    let answer: Answer = reply.compatible()?.json()?;
    let number = match answer.version {
        Some(number) => Some(number),
        None if keep_id => Some(version.number),
        None => post(&route, &body)?.json::<Answer>()?.version,
    };
    let unnumbered = || RegistryError::failed(address, "a reply lacks the version number");
    Ok(Registered { id: SchemaId::Number(answer.id), number: number.ok_or_else(unnumbered)? })
}

pub fn soft_delete(http: &Http, subject: &str, number: i64) -> Result<()> {
    let path = format!("/subjects/{}/versions/{number}", segment(subject));
    let reply = send(http, Request::delete(path))?;
    if error_code(&reply) == Some(ALREADY_SOFT_DELETED) {
        Ok(())
    } else {
        reply.success().map(drop)
    }
}

pub fn configure(http: &Http, subject: &str, settings: &Settings) -> Result<()> {
    let path = scoped("/config", subject);
    let mut body = settings.other.clone();
    body.extend(settings.level.map(|level| ("compatibility".to_owned(), json!(level))));
    if body.is_empty() {
        return undo(http, path);
    }
    send(http, Request::put(path, &body.into()))?.success().map(drop)
}

pub fn set_mode(
    http: &Http,
    subject: &str,
    mode: Option<&str>,
    dialect: impl FnOnce() -> Result<Dialect>,
) -> Result<()> {
    let path = scoped("/mode", subject);
    let Some(mode) = mode else {
        return undo(http, path);
    };
    // Without `force`, entering IMPORT hard-deletes the subject's soft-deleted versions.
    let request = Request::put(format!("{path}?force=true"), &json!({ "mode": mode }));
    let reply = send(http, request)?;
    // Redpanda before 25.3 has no IMPORT mode, and takes chosen IDs without one.
    let is_old_redpanda =
        matches!(dialect()?, Dialect::Redpanda { .. }) && error_code(&reply) == Some(INVALID_MODE);
    if is_old_redpanda { Ok(()) } else { reply.success().map(drop) }
}

/// Sends a write that may find its work done already.
fn undo(http: &Http, path: String) -> Result<()> {
    let reply = send(http, Request::delete(path))?;
    if is_miss(&reply) { Ok(()) } else { reply.success().map(drop) }
}
