export * from "@opfuse/conformance";
