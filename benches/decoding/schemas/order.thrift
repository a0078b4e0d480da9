namespace py kitchen

enum Stage { PLACED, COOKING, ON_THE_WAY, HANDED_OVER }

struct Place {
  1: required string line
  2: required string town
  3: required string postcode
  4: required string region
}

struct Dish {
  1: required string code
  2: required i32 portions
  3: required double price
}

struct Order {
  1: required string id
  2: required i64 revision
  3: required i64 placed_at // Thrift has no timestamps, so these are milliseconds.
  4: required Stage stage
  5: required i64 account
  6: required string contact
  7: required Place drop_off
  8: required list<Dish> dishes
  9: required double amount
  10: required string currency
  11: required bool prepaid
  12: optional string voucher
  13: optional string remark
  14: optional i32 tip_cents
  15: required map<string, string> labels
}
