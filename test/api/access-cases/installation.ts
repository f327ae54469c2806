export default {
  getExclusions: { request: () => ['GET /v1/installation/exclusions'], strangerGets: 200 },
  updateExclusions: {
    request: () => ['PATCH /v1/installation/exclusions', { excludedExternalPaths: ['/share?'] }],
    writes: true,
    strangerGets: 403,
    operatorOnly: true,
  },
};
