PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: {in_editor}
      settings:
        CPU: {editor_cpu}
        DefaultValueInitialized: true
        OS: {editor}
  - first:
      {player}
    second:
      enabled: 1
      settings:
        CPU: {cpu}
