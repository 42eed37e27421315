# Stands in for the official PostgreSQL image: Debian's server, with the same variables and data folder.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql \
    && install --directory --owner=postgres --mode=700 /var/lib/postgresql/data
COPY start-postgres.sh /
USER postgres
CMD ["bash", "/start-postgres.sh"]
