export { default as tQuantile } from '@stdlib/stats-base-dists-t-quantile';
