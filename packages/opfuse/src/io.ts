export * from "@opfuse/io";
