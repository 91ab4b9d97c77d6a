set_foreign_settings()
accept_add_variant(k inside)
