export * from "../gen/statescope/v1/access_pb";
export * from "../gen/statescope/v1/analysis_pb";
export * from "../gen/statescope/v1/api_pb";
export * from "../gen/statescope/v1/catalog_pb";
export * from "../gen/statescope/v1/control_pb";
export * from "../gen/statescope/v1/query_pb";
