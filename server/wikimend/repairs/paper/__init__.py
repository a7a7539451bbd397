"""The file format of "Neural Knowledge Base Repairs" (Pellissier Tanon and Suchanek)."""
