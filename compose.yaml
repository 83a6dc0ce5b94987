services:
  gannet:
    build:
      context: .
      dockerfile: native-host/docker/Dockerfile
    env_file: .env
    ports:
      - 127.0.0.1:8000:8000 # Web UI
      - 127.0.0.1:6080:6080 # bare noVNC
    volumes:
      - home:/home/gannet # the profile, with its logins and chats, and the secret
    extra_hosts:
      - host.docker.internal:host-gateway # for a model that runs on this computer
    shm_size: 2gb
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  home:
