//! The schema that a profile has for a topic.

use crate::records::Address;
use crate::system::Properties;
use crate::system::profiles::{self, Profile, Profiles, TopicSchema};

pub fn of(
    address: &Address,
    properties: &Properties,
) -> anyhow::Result<Option<&'static TopicSchema>> {
    let Some(name) = profiles::name_in(&address.brokers) else { return Ok(None) };
    let profile = Profiles::of_user()?.get(name)?;
    match address.only_topic() {
        Some(topic) => Ok(profile.schema_of(topic)?),
        None if profile.has_topics() => of_glob(profile, address, properties),
        None => Ok(None),
    }
}

/// A run has one schema, which would misread the topics that have another.
#[cfg(feature = "kafka")]
fn of_glob(
    profile: &'static Profile,
    address: &Address,
    properties: &Properties,
) -> anyhow::Result<Option<&'static TopicSchema>> {
    let all = crate::records::Cluster::connect(address, properties)?.chosen_topics()?;
    let mut topics = all.keys();
    let Some(first) = topics.next() else { return Ok(None) };
    let schema = profile.schema_of(first)?;
    for other in topics {
        anyhow::ensure!(
            profile.schema_of(other)? == schema,
            "{address}: the profile gives {first} and {other} different schemas; run once for each"
        );
    }
    Ok(schema)
}

/// No topic will open.
#[cfg(not(feature = "kafka"))]
fn of_glob(
    _: &Profile,
    _: &Address,
    _: &Properties,
) -> anyhow::Result<Option<&'static TopicSchema>> {
    Ok(None)
}
