//! What stands in for AWS's libraries in a build without them.

use crate::registry::error::{RegistryError, Result};
use crate::registry::http::Http;
use crate::system::Properties;

pub fn connect(_: &str, _: &Properties) -> Result<Http> {
    let why = "this wirelens was built without AWS; install one with the feature `aws`";
    Err(RegistryError::Setup(why.to_owned()))
}
