from audit_support import audit, plant  # noqa: F401
