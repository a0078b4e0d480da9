//! What Confluent keeps for a subject on other routes: encryption keys, and associations.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Deserialize;
use serde_json::Value;

use super::routes::{find, list};
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{Http, segment};
use crate::registry::model::{Attachment, AttachmentKind, Version};

const KEKS: &str = "/dek-registry/v1/keks";
/// A subject has a series of data keys for each.
const ALGORITHMS: [&str; 3] = ["AES256_GCM", "AES128_GCM", "AES256_SIV"];

/// By the name of each key-encryption key, the subjects that have data keys under it.
type Keks = BTreeMap<String, BTreeSet<String>>;

/// Remembers what holds for the whole server.
#[derive(Default)]
pub struct Attachments {
    keks: OnceLock<Result<Keks>>,
    lacks_associations: AtomicBool,
}

impl Attachments {
    pub fn of(&self, http: &Http, subject: &str, versions: &[Version]) -> Result<Vec<Attachment>> {
        Ok([self.keys(http, subject, versions)?, self.associations(http, subject, versions)?]
            .concat())
    }

    fn keys(&self, http: &Http, subject: &str, versions: &[Version]) -> Result<Vec<Attachment>> {
        let key = |what, value| Attachment { kind: AttachmentKind::Key, what, value };
        let named: BTreeSet<_> = versions.iter().flat_map(keks_in_rules).collect();
        let keks = match self.keks.get_or_init(|| keks(http)) {
            Ok(keks) => keks,
            Err(RegistryError::Refused { status: 400 | 404 | 405, .. }) => return Ok(Vec::new()),
            Err(error @ RegistryError::Refused { status: 401 | 403, .. }) => {
                let what =
                    |kek| format!("any encryption keys under {kek}, which cannot be read: {error}");
                return Ok(named.into_iter().map(|kek| key(what(kek), None)).collect());
            }
            Err(error) => return Err(error.clone()),
        };
        let mut keys = Vec::new();
        for (kek, subjects) in keks {
            if subjects.contains(subject) {
                let what = format!(
                    "its encryption keys under {kek}, without which its records cannot be decrypted"
                );
                let wrapped = data_keys(http, kek, subject).ok().filter(|all| !all.is_empty());
                keys.push(key(what, wrapped.map(|all| all.join(" "))));
            } else if named.contains(kek.as_str()) {
                keys.push(key(format!("the key-encryption key {kek}"), Some(String::new())));
            }
        }
        Ok(keys)
    }

    fn associations(
        &self,
        http: &Http,
        subject: &str,
        versions: &[Version],
    ) -> Result<Vec<Attachment>> {
        #[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Association {
            resource_name: String,
            resource_namespace: Option<String>,
            association_type: String,
        }
        if self.lacks_associations.load(Relaxed) {
            return Ok(Vec::new());
        }
        let tie = |what, value| Attachment { kind: AttachmentKind::Association, what, value };
        let path = format!("/associations/subjects/{}?resourceType=topic", segment(subject));
        match list::<Association>(http, &path) {
            Ok(all) => Ok(Vec::from_iter(all.into_iter().map(|it| {
                let (part, topic) = (it.association_type, it.resource_name);
                let what = format!("its association with the {part}s of the topic {topic}");
                tie(what, Some(String::new()))
            }))),
            // They came after GUIDs, so a server without those has none.
            Err(error @ RegistryError::Refused { status: 401 | 403, .. }) => {
                let what = format!("any associations with topics, which cannot be read: {error}");
                Ok(Vec::from_iter(
                    versions.iter().any(|it| it.guid.is_some()).then(|| tie(what, None)),
                ))
            }
            Err(RegistryError::Refused { status: 400 | 404 | 405, .. }) => {
                self.lacks_associations.store(true, Relaxed);
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }
}

fn keks_in_rules(version: &Version) -> impl Iterator<Item = &str> {
    let phases = version.rule_set.iter().filter_map(Value::as_object).flat_map(|it| it.values());
    let rules = phases.filter_map(Value::as_array).flatten();
    rules.filter_map(|rule| rule["params"]["encrypt.kek.name"].as_str())
}

fn keks(http: &Http) -> Result<Keks> {
    let with_subjects = |kek: String| {
        let subjects = list(http, &format!("{KEKS}/{}/deks?deleted=true", segment(&kek)))?;
        Ok((kek, subjects.into_iter().collect()))
    };
    list(http, &format!("{KEKS}?deleted=true"))?.into_iter().map(with_subjects).collect()
}

/// Each with its version, and still wrapped. A shared key's plain text is never kept.
fn data_keys(http: &Http, kek: &str, subject: &str) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Dek {
        encrypted_key_material: String,
    }
    let versions = format!("{KEKS}/{}/deks/{}/versions", segment(kek), segment(subject));
    let mut keys = Vec::new();
    for algorithm in ALGORITHMS {
        let query = format!("algorithm={algorithm}&deleted=true");
        for number in list::<i64>(http, &format!("{versions}?{query}"))? {
            let dek: Option<Dek> = find(http, &format!("{versions}/{number}?{query}"))?;
            keys.extend(
                dek.map(|dek| format!("{algorithm}/{number}/{}", dek.encrypted_key_material)),
            );
        }
    }
    Ok(keys)
}
