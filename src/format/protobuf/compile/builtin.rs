//! The imports that compilers and registries supply by themselves.

use std::sync::{Arc, LazyLock};

use prost_types::FileDescriptorProto;
use protox::file::{FileResolver as _, GoogleFileResolver};

use super::file::File;
use crate::format::{Cache, Source};

/// What an `Any` may hold without the schema importing it.
pub const HELD_BY_ANY: [&str; 6] =
    ["duration", "empty", "field_mask", "struct", "timestamp", "wrappers"];

/// Files in proto3 whose package is their folder.
const DECLARATIONS: [(&str, &str); 22] = [
    (
        "additionalTypes/decimal.proto",
        "message Decimal {
          int64 units = 1; int32 fraction = 2; uint32 precision = 3; int32 scale = 4;
        }",
    ),
    (
        "metadata/metadata.proto",
        r#"import "google/protobuf/descriptor.proto";
        extend google.protobuf.FieldOptions {
          string metadata_key = 50001; string metadata_value = 50002;
        }"#,
    ),
    (
        "confluent/meta.proto",
        r#"import "google/protobuf/descriptor.proto";
        message Meta {
          string doc = 1; map<string, string> params = 2; repeated string tags = 3;
          repeated Rule rules = 4;
        }
        message Rule { string name = 1; string doc = 2; string expr = 3; string sql = 4; }
        extend google.protobuf.FileOptions { Meta file_meta = 1088; }
        extend google.protobuf.MessageOptions { Meta message_meta = 1088; }
        extend google.protobuf.FieldOptions { Meta field_meta = 1088; }
        extend google.protobuf.EnumOptions { Meta enum_meta = 1088; }
        extend google.protobuf.EnumValueOptions { Meta enum_value_meta = 1088; }"#,
    ),
    (
        "confluent/type/decimal.proto",
        "message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }",
    ),
    ("confluent/type/variant.proto", "message Variant { bytes metadata = 1; bytes value = 2; }"),
    (
        "google/type/calendar_period.proto",
        "enum CalendarPeriod {
          CALENDAR_PERIOD_UNSPECIFIED = 0; DAY = 1; WEEK = 2; FORTNIGHT = 3; MONTH = 4;
          QUARTER = 5; HALF = 6; YEAR = 7;
        }",
    ),
    (
        "google/type/color.proto",
        r#"import "google/protobuf/wrappers.proto";
        message Color {
          float red = 1; float green = 2; float blue = 3; google.protobuf.FloatValue alpha = 4;
        }"#,
    ),
    ("google/type/date.proto", "message Date { int32 year = 1; int32 month = 2; int32 day = 3; }"),
    (
        "google/type/datetime.proto",
        r#"import "google/protobuf/duration.proto";
        message DateTime {
          int32 year = 1; int32 month = 2; int32 day = 3;
          int32 hours = 4; int32 minutes = 5; int32 seconds = 6; int32 nanos = 7;
          oneof time_offset { google.protobuf.Duration utc_offset = 8; TimeZone time_zone = 9; }
        }
        message TimeZone { string id = 1; string version = 2; }"#,
    ),
    (
        "google/type/dayofweek.proto",
        "enum DayOfWeek {
          DAY_OF_WEEK_UNSPECIFIED = 0; MONDAY = 1; TUESDAY = 2; WEDNESDAY = 3; THURSDAY = 4;
          FRIDAY = 5; SATURDAY = 6; SUNDAY = 7;
        }",
    ),
    ("google/type/decimal.proto", "message Decimal { string value = 1; }"),
    (
        "google/type/expr.proto",
        "message Expr {
          string expression = 1; string title = 2; string description = 3; string location = 4;
        }",
    ),
    (
        "google/type/fraction.proto",
        "message Fraction { int64 numerator = 1; int64 denominator = 2; }",
    ),
    (
        "google/type/interval.proto",
        r#"import "google/protobuf/timestamp.proto";
        message Interval {
          google.protobuf.Timestamp start_time = 1; google.protobuf.Timestamp end_time = 2;
        }"#,
    ),
    ("google/type/latlng.proto", "message LatLng { double latitude = 1; double longitude = 2; }"),
    (
        "google/type/localized_text.proto",
        "message LocalizedText { string text = 1; string language_code = 2; }",
    ),
    (
        "google/type/money.proto",
        "message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }",
    ),
    (
        "google/type/month.proto",
        "enum Month {
          MONTH_UNSPECIFIED = 0; JANUARY = 1; FEBRUARY = 2; MARCH = 3; APRIL = 4; MAY = 5;
          JUNE = 6; JULY = 7; AUGUST = 8; SEPTEMBER = 9; OCTOBER = 10; NOVEMBER = 11;
          DECEMBER = 12;
        }",
    ),
    (
        "google/type/phone_number.proto",
        "message PhoneNumber {
          message ShortCode { string region_code = 1; string number = 2; }
          oneof kind { string e164_number = 1; ShortCode short_code = 2; }
          string extension = 3;
        }",
    ),
    (
        "google/type/postal_address.proto",
        "message PostalAddress {
          int32 revision = 1; string region_code = 2; string language_code = 3;
          string postal_code = 4; string sorting_code = 5; string administrative_area = 6;
          string locality = 7; string sublocality = 8; repeated string address_lines = 9;
          repeated string recipients = 10; string organization = 11;
        }",
    ),
    (
        "google/type/quaternion.proto",
        "message Quaternion { double x = 1; double y = 2; double z = 3; double w = 4; }",
    ),
    (
        "google/type/timeofday.proto",
        "message TimeOfDay {
          int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4;
        }",
    ),
];

/// A file that comes with protoc. The languages' feature files hold only options, so are empty.
pub fn of_protoc(path: &str, cache: &Cache) -> Option<Arc<File>> {
    let name = path.strip_prefix("google/protobuf/")?;
    let file = cache.parsed(&Source::new(path, ""), || Ok(protocs_own(path, name).map(Arc::new)));
    Option::clone(&*file.ok()?)
}

fn protocs_own(path: &str, name: &str) -> Option<File> {
    static GOOGLES: LazyLock<GoogleFileResolver> = LazyLock::new(GoogleFileResolver::new);
    let proto = match name {
        name if name.ends_with("_features.proto") => {
            FileDescriptorProto { name: Some(path.to_owned()), ..Default::default() }
        }
        // The library builds all its files to give one, so the commonest two do without it.
        "timestamp.proto" => seconds_and_nanos(path, "Timestamp")?,
        "duration.proto" => seconds_and_nanos(path, "Duration")?,
        _ => GOOGLES.open_file(path).ok()?.file_descriptor_proto().clone(),
    };
    Some(File::new(path, proto, false))
}

fn seconds_and_nanos(path: &str, message: &str) -> Option<FileDescriptorProto> {
    let text = format!(
        "syntax = 'proto3'; package google.protobuf;
        message {message} {{ int64 seconds = 1; int32 nanos = 2; }}"
    );
    // These lines are not those of the real file, so no message may cite them.
    Some(FileDescriptorProto { source_code_info: None, ..protox_parse::parse(path, &text).ok()? })
}

/// A file that the clients of Confluent, Glue or Apicurio know without a reference.
pub fn of_registries(path: &str) -> Option<Source> {
    let (_, declarations) = DECLARATIONS.iter().find(|&&(name, _)| name == path)?;
    let package = path.rsplit_once('/')?.0.replace('/', ".");
    let text = format!("syntax = \"proto3\"; package {package}; {declarations}");
    Some(Source::new(path, text))
}

pub fn has(path: &str) -> bool {
    path.starts_with("google/protobuf/") || DECLARATIONS.iter().any(|(known, _)| *known == path)
}
